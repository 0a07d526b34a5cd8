between vec3 position;
between vec3 normal;
flat between float shade;

#ifdef VERTEX
void main() {
    place(position, normal);
    shade = in_part.x == 0.0 || in_part.x == 2.0 ? 1.0 : 0.5;  // assembly.Finish: painted or not
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
uniform vec4 tint;
out vec4 pixel;

void main() {
    vec3 n = normalize(normal);
    float rim = saturate(1.0 + dot(normalize(position), n));
    rim *= rim;
    vec3 color = tint.rgb * shade * (0.85 + 0.25 * dot(n, SUN)) + 0.4 * rim;
    pixel = vec4(color, tint.a * (0.45 + 0.4 * rim) * (1.0 - haze(length(position))));
}
#endif

between vec3 color;

#ifdef VERTEX
uniform mat4x3 pose;
uniform vec2 radii;  // of the ring and of its tube
uniform vec3 paint;
in vec2 in_angles;  // around the ring and around its tube

void main() {
    vec3 outward = vec3(0.0, cos(in_angles.x), sin(in_angles.x));
    vec3 normal = outward * cos(in_angles.y) + vec3(sin(in_angles.y), 0.0, 0.0);
    vec3 position = pose * vec4(outward * radii.x + normal * radii.y, 1.0);
    normal = mat3(pose) * normal;
    // It partly glows, so that it also stands out against the sun.
    vec3 lit = paint * mix(daylight(normal.z, dot(normal, SUN), 1.0), vec3(1.0), 0.55);
    color = mix(lit, HAZE, 0.5 * haze(length(position)));
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

void main() {
    pixel = vec4(color, 1.0);
}
#endif

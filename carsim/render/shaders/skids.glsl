between vec4 color;
between float across;

#ifdef VERTEX
in vec3 in_position;
in vec4 in_color;
in float in_across;

void main() {
    color = vec4(in_color.rgb, in_color.a * (1.0 - haze(length(in_position))));
    across = in_across;
    gl_Position = to_clip * vec4(in_position, 1.0);
}
#else
out vec4 pixel;

void main() {
    float edge = saturate((1.0 - abs(across)) * 4.0);
    float ribs = 0.75 + 0.25 * saturate(abs(abs(across) - 0.3) * 7.0);
    pixel = vec4(color.rgb, color.a * edge * ribs);
}
#endif

between vec3 color;

#ifdef VERTEX
in vec3 in_position;
in vec3 in_color;

void main() {
    color = in_color;
    gl_Position = to_clip * vec4(in_position, 1.0);
}
#else
out vec4 pixel;

void main() {
    pixel = vec4(color, 1.0);
}
#endif

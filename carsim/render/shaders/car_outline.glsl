// A car as the sun sees it.

#ifdef VERTEX
uniform mat3 to_outline;

void main() {
    vec3 position, normal;
    place(position, normal);
    gl_Position = vec4(to_outline * position, 1.0);
}
#else
out vec4 pixel;

void main() {
    pixel = vec4(1.0);
}
#endif

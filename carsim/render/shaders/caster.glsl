// Depth as the sun sees it.

#ifdef VERTEX
uniform mat3 to_map;
uniform vec3 origin;
in vec3 in_position;

void main() {
    gl_Position = vec4(to_map * (in_position + origin), 1.0);
}
#else
void main() {}
#endif

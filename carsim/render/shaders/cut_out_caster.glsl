// Depth as the sun sees it, through the holes in a material.

#ifdef VERTEX
uniform mat3 to_map;
uniform vec3 origin;
in vec3 in_position;

void main() {
    pass_base_color();
    gl_Position = vec4(to_map * (in_position + origin), 1.0);
}
#else
void main() {
    if (base_color().a < cutoff) discard;
}
#endif

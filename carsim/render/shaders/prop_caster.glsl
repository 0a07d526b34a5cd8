// The props' depth as the sun sees it.

#ifdef VERTEX
uniform mat3 to_map;

void main() {
#if ALPHA
    pass_base_color();
#endif
    gl_Position = vec4(to_map * placed(), 1.0);
}
#else
void main() {
#if ALPHA
    if (base_color().a < cutoff) discard;
#endif
}
#endif

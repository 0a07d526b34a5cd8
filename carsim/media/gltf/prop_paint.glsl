#ifdef FRAGMENT
uniform vec3 half_size;
uniform vec3 color;

vec3 paint_at(vec3 place, int pattern, inout vec3 glow) {
    return patterned(place, half_size, vec4(color, pattern));
}
#endif

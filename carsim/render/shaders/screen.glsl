// A pass over the whole viewport.

between vec2 place;

#ifdef VERTEX
in vec2 in_place;

void main() {
    place = in_place;
    gl_Position = vec4(in_place * 2.0 - 1.0, 0.0, 1.0);
}
#endif

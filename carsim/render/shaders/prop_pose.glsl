// Transforms a vertex of a batch's mesh, which fills the cube from -1 to 1, to one prop's pose.

#ifdef VERTEX
in vec3 in_position;
in vec3 in_place;
in vec4 in_turn;
in vec3 in_middle;
in vec3 in_half_size;

vec3 turned(vec3 v) {
    return v + 2.0 * cross(in_turn.xyz, cross(in_turn.xyz, v) + in_turn.w * v);
}

vec3 placed() {
    return in_place + turned(in_middle + in_position * in_half_size);
}
#endif

// Cuts a hole in scenery that the camera's rays pass through, where it hides the car or the road.

#ifdef VERTEX
// A point relative to the line from the eye to the car: across it (xyz), and along it (w). The car
// is at w = 1, and the hole's rim is where length(xyz) equals w.
vec4 from_sight_line(vec3 position) {
    if (subject.w == 0.0) return vec4(0.0, 0.0, 0.0, 2.0);
    float along = dot(position, subject.xyz) / dot(subject.xyz, subject.xyz);
    return vec4((position - along * subject.xyz) / (3.6 * subject.w), along);
}

// Above 0 for what is high enough to hide the car.
float above_subject(vec3 position) {
    return (position.z - subject.z) / max(subject.w, 0.01);
}

// The same for a piece of a gym. A slope that rises beyond the car is higher, but hides nothing.
float above_subject(vec3 position, vec3 normal, vec4 place) {
    float above = above_subject(position);
    return normal.z > 0.7 ? min(above, 3.6 * place.z + 0.3) : above;
}
#else
// Whether to discard. The hole ends at `until` along the line, and its edges are dithered.
bool is_cut_away(vec4 place, float above, float until) {
    float inside = 4.0 * (1.0 - length(place.xyz) / (max(place.w, 0.0) * 0.75 + 0.25));
    inside = min(min(inside, 12.0 * (until - place.w)), 3.0 * above);
    return inside > dither();
}
#endif

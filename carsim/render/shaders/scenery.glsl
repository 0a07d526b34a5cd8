// Trees, rocks and posts: one colour to a face.

flat between vec3 color;
#ifdef CUTAWAY
between vec4 sight;
between float above;
#endif

#ifdef VERTEX
uniform float gone_m;  // by this distance it has sunk into the ground
in vec3 in_position;
in vec2 in_facing;
in vec3 in_paint;

void main() {
    vec3 position = in_position + origin;
    color = mix(in_paint * daylight(in_facing.x, in_facing.y, 1.0), HAZE, country_haze(position));
    position.z -= 2.2 * saturate(3.0 * length(position) / gone_m - 2.0);
#ifdef CUTAWAY
    sight = from_sight_line(position);
    above = above_subject(position);
#endif
    gl_Position = projected(position);
}
#else
out vec4 pixel;

void main() {
#ifdef CUTAWAY
    if (is_cut_away(sight, above, 1.0)) discard;
#endif
    pixel = vec4(color, 1.0);
}
#endif

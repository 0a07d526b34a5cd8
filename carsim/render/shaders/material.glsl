// The pieces that have a material from a user's file.

between vec2 facing;  // the normal's parts upward and toward the sun
between vec3 sun_place;
#if !TEXTURED
between vec2 metres;
between vec4 pattern;  // weights of the ground textures' channels
#endif
#if CUTAWAY
between vec4 sight;
between float above;
#endif

#ifdef VERTEX
uniform vec3 origin;
uniform vec3 eye_in_pattern;
in vec3 in_position;
in vec3 in_normal;
in vec4 in_pattern;

void main() {
    vec3 position = in_position + origin;
    pass_base_color();
    facing = vec2(in_normal.z, dot(in_normal, SUN));
    // The shadow of a sill is thinner than the map's texels, and would be a row of blots.
    sun_place = place_in_sun_map(position, in_normal * vec3(2.5, 2.5, 1.0));
#if !TEXTURED
    metres = position.xy + eye_in_pattern.xy;
    pattern = 2.0 * in_pattern * saturate(3.0 * abs(in_normal.z) - 1.7);
#endif
#if CUTAWAY
    sight = from_sight_line(position);
    above = above_subject(position, in_normal, sight);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

void main() {
    vec4 color = base_color();
#if VEIL
    if (color.a >= cutoff || color.a < 0.02) discard;
#else
#if ALPHA
    if (coverage(color.a) < cutoff) discard;
#endif
    color.a = 1.0;
#endif
#if CUTAWAY
    if (is_cut_away(sight, above, 1.0)) discard;
#endif
#if !UNLIT
#if !TEXTURED
    color.rgb *= 1.0 + dot(grain_at(metres), pattern);
#endif
    vec2 side = gl_FrontFacing ? facing : -facing;
    color.rgb *= daylight(side.x, side.y, sunlit(sun_place));
#endif
    pixel = vec4(mix(color.rgb, HAZE, haze(1.0 / gl_FragCoord.w)), color.a);
}
#endif

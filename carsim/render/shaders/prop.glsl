// Props.

between vec3 local;   // from -1 to 1
between vec3 facing;  // the normal's parts upward and toward the sun; above_subject
between vec3 sun_place;
between vec4 sight;
flat between vec4 paint;      // colour, and the number of the pattern
flat between vec4 half_size;  // and where the cutaway ends

#ifdef VERTEX
in vec3 in_normal;
in vec4 in_coat;

void main() {
    vec3 position = placed(), normal = normalize(turned(in_normal / in_half_size));
    local = in_position;
    facing = vec3(normal.z, dot(normal, SUN), above_subject(position) - 0.6);
    sun_place = place_in_sun_map(position, normal);
    sight = from_sight_line(position);
    paint = in_coat;
#if MATERIAL
    pass_base_color();
#endif
    // Flying crates are worth seeing. Only what is near the eye and behind the car is cut away.
    float car_m = max(length(subject.xyz), 0.01);
    half_size = vec4(in_half_size, min(car_m - 2.2 * subject.w, 4.5 * subject.w) / car_m);
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

void main() {
#if MATERIAL
    vec4 base = base_color();
    vec3 color = base.rgb;
#if BLENDED
    // Props tumble through each other, so glass is dithered, which needs no sorting.
    if (base.a < cutoff * dither()) discard;
#elif ALPHA
    if (coverage(base.a) < cutoff) discard;
#endif
#else
    vec3 color = patterned(local, half_size.xyz, paint);
#endif
    if (is_cut_away(sight, facing.z, half_size.w)) discard;
#if !UNLIT
    vec2 side = gl_FrontFacing ? facing.xy : -facing.xy;
    // PropMap.share undoes the normal offset. Add it back, or a prop would shadow itself.
    vec3 raised = to_sun_map * vec4(0.0, 0.0, step_m, 0.0);
    color *= daylight(side.x, side.y, light_in(sun_map, sun_place) * past_props(sun_place + raised));
#endif
    pixel = vec4(mix(color, HAZE, haze(1.0 / gl_FragCoord.w)), 1.0);
}
#endif

// Props.

between vec3 local;   // from -1 to 1
between vec3 facing;  // the normal's parts upward and toward the sun; above_subject
between vec3 sun_place;
between vec4 sight;
flat between vec4 paint;      // colour, and the number of the pattern
flat between vec4 half_size;  // and where the cutaway ends

#ifdef VERTEX
in vec3 in_normal;
in vec4 in_paint;

void main() {
    vec3 position = placed(), normal = normalize(turned(in_normal / in_half_size));
    local = in_position;
    facing = vec3(normal.z, dot(normal, SUN), above_subject(position) - 0.6);
    sun_place = place_in_sun_map(position, normal);
    sight = from_sight_line(position);
    paint = in_paint;
    // Flying crates are worth seeing. Only what is near the eye and behind the car is cut away.
    float car_m = max(length(subject.xyz), 0.01);
    half_size = vec4(in_half_size, min(car_m - 2.2 * subject.w, 4.5 * subject.w) / car_m);
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

void main() {
    vec3 color = patterned(local, half_size.xyz, paint);
    if (is_cut_away(sight, facing.z, half_size.w)) discard;
    vec2 side = gl_FrontFacing ? facing.xy : -facing.xy;
    // PropMap.share undoes the step off level ground, which a prop needs so as not to shade itself.
    vec3 raised = to_sun_map * vec4(0.0, 0.0, step_m, 0.0);
    color *= daylight(side.x, side.y, light_in(sun_map, sun_place) * past_props(sun_place + raised));
    pixel = vec4(mix(color, HAZE, haze(1.0 / gl_FragCoord.w)), 1.0);
}
#endif

// Props. Each kind has a pattern in its own frame, which tells what it is and shows it turning.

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

const vec3 WHITE = vec3(0.97, 0.96, 0.92);

// 1 within a half width of 0, averaged over a pixel of that size.
float band(float value, float half_width, float blur) {
    return saturate((half_width - abs(value)) / blur + 0.5) * min(2.0 * half_width / blur, 1.0);
}

// Boards in a frame, with a brace across.
vec3 crate(float pixel_m) {
    vec3 p = local * half_size.xyz, away = abs(local);
    bool end = away.x > max(away.y, away.z), top = !end && away.z > away.y;
    vec2 at = end ? p.yz : top ? p.xy : p.xz;
    vec2 size = end ? half_size.yz : top ? half_size.xy : half_size.xz;
    float batten = 0.22 * min(min(size.x, size.y), 1.0), edge = min(size.x - abs(at.x), size.y - abs(at.y));
    float brace = abs(at.x * size.y - at.y * size.x) / length(size) + 0.5 * batten;
    float inside = max(size.x, size.y) < 2.1 * min(size.x, size.y) ? min(edge, brace) : edge;
    float framed = saturate((batten - inside) / pixel_m + 0.5), board = 1.8 * batten;
    float gaps = band((fract(at.y / board) - 0.5) * board, 0.06 * batten, pixel_m) * (1.0 - framed);
    float lines = max(gaps, max(band(inside - batten, 0.08 * batten, pixel_m), band(edge, 0.1 * batten, pixel_m)));
    return paint.rgb * mix(0.84, 1.06, framed) * (1.0 - 0.42 * lines);
}

vec3 cone(float blur) {
    float stripes = band(local.z - 0.3, 0.17, blur) + band(local.z + 0.25, 0.11, blur);
    return mix(paint.rgb, WHITE, stripes) * (1.0 - 0.7 * band(local.z + 1.0, 0.12, blur));
}

// Hoops, a label on one side, and a rim and a bung on each lid.
vec3 barrel(float blur) {
    float lid = step(0.999, abs(local.z)), height = abs(local.z);
    float hoops = band(height - 0.36, 0.04, blur) + band(height - 1.0, 0.07, blur);
    float rim = band(length(local.xy) - 1.0, 0.12, blur);
    float label = band(local.z, 0.24, blur) * band(local.y, 0.45, blur);
    float bung = band(length(local.xy - vec2(0.55, 0.0)), 0.15, blur);
    return mix(paint.rgb * (1.0 - 0.45 * mix(hoops, rim, lid)), WHITE, mix(label, bung, lid));
}

// Eighths in two colours, which change as it turns about any axis.
vec3 ball(float blur) {
    vec3 sides = clamp(2.0 * local / blur, -1.0, 1.0);
    vec3 other = dot(paint.rgb, vec3(0.3, 0.6, 0.1)) > 0.75 ? vec3(0.15, 0.16, 0.2) : WHITE;
    return mix(paint.rgb, other, 0.5 + 0.5 * sides.x * sides.y * sides.z);
}

void main() {
    vec3 change = fwidth(local);
    if (is_cut_away(sight, facing.z, half_size.w)) discard;
    vec3 color = paint.rgb;
    switch (int(paint.a)) {  // prop_batches.PATTERNS
        case 1: color = crate(0.6 * length(change * half_size.xyz) + 1e-6); break;
        case 2: color = cone(change.z + 1e-4); break;
        case 3: color = barrel(0.6 * length(change) + 1e-4); break;
        case 4: color = ball(0.6 * length(change) + 1e-4); break;
    }
    vec2 side = gl_FrontFacing ? facing.xy : -facing.xy;
    // PropMap.share undoes the step off level ground, which a prop needs so as not to shade itself.
    vec3 raised = to_sun_map * vec4(0.0, 0.0, step_m, 0.0);
    color *= daylight(side.x, side.y, light_in(sun_map, sun_place) * past_props(sun_place + raised));
    pixel = vec4(mix(color, HAZE, haze(1.0 / gl_FragCoord.w)), 1.0);
}
#endif

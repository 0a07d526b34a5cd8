// Each kind of prop has a pattern in its own frame, which tells what it is and shows it turning.

#ifdef FRAGMENT
const vec3 WHITE = vec3(0.97, 0.96, 0.92);

// 1 within a half width of 0, averaged over a pixel of that size.
float band(float value, float half_width, float blur) {
    return saturate((half_width - abs(value)) / blur + 0.5) * min(2.0 * half_width / blur, 1.0);
}

// Boards in a frame, with a brace across.
vec3 crate(vec3 local, vec3 half_size, vec3 paint, float pixel_m) {
    vec3 p = local * half_size, away = abs(local);
    bool end = away.x > max(away.y, away.z), top = !end && away.z > away.y;
    vec2 at = end ? p.yz : top ? p.xy : p.xz;
    vec2 size = end ? half_size.yz : top ? half_size.xy : half_size.xz;
    float batten = 0.22 * min(min(size.x, size.y), 1.0), edge = min(size.x - abs(at.x), size.y - abs(at.y));
    float brace = abs(at.x * size.y - at.y * size.x) / length(size) + 0.5 * batten;
    float inside = max(size.x, size.y) < 2.1 * min(size.x, size.y) ? min(edge, brace) : edge;
    float framed = saturate((batten - inside) / pixel_m + 0.5), board = 1.8 * batten;
    float gaps = band((fract(at.y / board) - 0.5) * board, 0.06 * batten, pixel_m) * (1.0 - framed);
    float lines = max(gaps, max(band(inside - batten, 0.08 * batten, pixel_m), band(edge, 0.1 * batten, pixel_m)));
    return paint * mix(0.84, 1.06, framed) * (1.0 - 0.42 * lines);
}

vec3 cone(vec3 local, vec3 paint, float blur) {
    float stripes = band(local.z - 0.3, 0.17, blur) + band(local.z + 0.25, 0.11, blur);
    return mix(paint, WHITE, stripes) * (1.0 - 0.7 * band(local.z + 1.0, 0.12, blur));
}

// Hoops, a label on one side, and a rim and a bung on each lid.
vec3 barrel(vec3 local, vec3 paint, float blur) {
    float lid = step(0.999, abs(local.z)), height = abs(local.z);
    float hoops = band(height - 0.36, 0.04, blur) + band(height - 1.0, 0.07, blur);
    float rim = band(length(local.xy) - 1.0, 0.12, blur);
    float label = band(local.z, 0.24, blur) * band(local.y, 0.45, blur);
    float bung = band(length(local.xy - vec2(0.55, 0.0)), 0.15, blur);
    return mix(paint * (1.0 - 0.45 * mix(hoops, rim, lid)), WHITE, mix(label, bung, lid));
}

// Eighths in two colours, which change as it turns about any axis.
vec3 ball(vec3 local, vec3 paint, float blur) {
    vec3 sides = clamp(2.0 * local / blur, -1.0, 1.0);
    vec3 other = dot(paint, vec3(0.3, 0.6, 0.1)) > 0.75 ? vec3(0.15, 0.16, 0.2) : WHITE;
    return mix(paint, other, 0.5 + 0.5 * sides.x * sides.y * sides.z);
}

// `local` runs from -1 to 1. `paint` is a colour, and the number of one of prop_batches.PATTERNS.
vec3 patterned(vec3 local, vec3 half_size, vec4 paint) {
    vec3 change = fwidth(local);
    switch (int(paint.a)) {
        case 1: return crate(local, half_size, paint.rgb, 0.6 * length(change * half_size) + 1e-6);
        case 2: return cone(local, paint.rgb, change.z + 1e-4);
        case 3: return barrel(local, paint.rgb, 0.6 * length(change) + 1e-4);
        case 4: return ball(local, paint.rgb, 0.6 * length(change) + 1e-4);
    }
    return paint.rgb;
}
#endif

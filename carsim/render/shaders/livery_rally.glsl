#ifdef FRAGMENT
Coat body(vec3 p, float pixel_m) {
    float tail = p.x + 1.9, nose = 1.85 - p.x, flank = 0.8 - p.y;
    float slash = abs(abs(p.x - 1.3 * p.z + 0.75) - 0.17) - 0.11;
    float bonnet = max(max(p.y - 0.3, 0.3 - p.z), -p.x);
    vec3 paint = mix(livery[0], livery[1], inside(min(max(slash, flank), bonnet), pixel_m));
    float plate = max(panel(p.xz, vec2(0.3, 0.14), vec2(0.27, 0.17), 0.04), flank);
    plate = min(plate, max(panel(p.yz, vec2(0.0, 0.22), vec2(0.24, 0.06), 0.01), tail));
    paint = mix(paint, vec3(0.96), inside(plate, pixel_m));
    float number = max(panel(vec2(abs(p.x - 0.3), p.z), vec2(0.08, 0.14), vec2(0.028, 0.11), 0.0), flank);
    float dark = min(max(panel(p.yz, vec2(0.0, -0.06), vec2(0.55, 0.1), 0.05), nose), max(p.z + 0.02, tail));
    return fitted(
        paint, min(dark, number),
        max(panel(p.yz, vec2(0.7, 0.16), vec2(0.13, 0.05), 0.03), nose),
        max(panel(p.yz, vec2(0.66, 0.29), vec2(0.15, 0.07), 0.03), tail),
        max(panel(p.yz, vec2(0.66, 0.17), vec2(0.13, 0.02), 0.01), tail), pixel_m);
}

Coat cabin(vec3 p, float pixel_m) {
    float band = abs(p.z - 0.695) - 0.185;
    float screens = max(max(band, p.y - 0.57), 1.05 - abs(p.x + 0.65));
    float side = max(max(band, 0.66 - p.y), max(p.x + 1.35 * p.z - 1.5, 0.6 * p.z - 1.8 - p.x));
    side = max(side, 0.04 - abs(p.x + 0.4));
    vec3 paint = mix(livery[0], livery[1], inside(max(p.y - 0.3, 0.85 - p.z), pixel_m));
    return glazed(paint, min(screens, side), pixel_m);
}
#endif

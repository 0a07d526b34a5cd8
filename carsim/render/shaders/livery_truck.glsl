#ifdef FRAGMENT
Coat body(vec3 p, float pixel_m) {
    float tail = p.x + 2.44, nose = 2.42 - p.x;
    float teeth = 0.9 * abs(fract(p.z * 5.0) - 0.5) * 2.0;
    float blaze = max(0.1 - p.x + teeth - 0.8 * p.z, max(1.0 - p.y, p.z - 0.6));
    float band = max(abs(p.z - 0.42) - 0.07, max(p.y - 0.7, tail));
    vec3 paint = mix(livery[0], livery[1], inside(min(blaze * 0.2, band), pixel_m));
    float bed = max(panel(p.xy, vec2(-1.55, 0.0), vec2(0.86, 0.98), 0.02), 0.6 - p.z);
    float grille = max(panel(p.yz, vec2(0.0, 0.38), vec2(0.56, 0.15), 0.04), nose);
    grille = max(grille, 0.012 - abs(fract(p.y * 7.0) - 0.5) / 7.0);
    return fitted(
        paint, min(bed, grille),
        max(panel(p.yz, vec2(0.78, 0.41), vec2(0.14, 0.09), 0.04), nose),
        max(panel(p.yz, vec2(0.92, 0.48), vec2(0.09, 0.12), 0.02), tail),
        max(panel(p.yz, vec2(0.92, 0.28), vec2(0.09, 0.035), 0.01), tail), pixel_m);
}

Coat cabin(vec3 p, float pixel_m) {
    float band = abs(p.z - 1.0) - 0.19;
    float side = max(max(band, 0.84 - p.y), max(p.x + p.z - 1.75, -0.42 - p.x));
    return glazed(livery[0], min(max(band, p.y - 0.74), side), pixel_m);
}
#endif

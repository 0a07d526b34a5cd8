#ifdef FRAGMENT
Coat body(vec3 p, float pixel_m) {
    float tail = p.x + 2.0;
    float arrow = max(p.y - 0.3 * (2.05 - p.x), 0.6 - p.x);
    float wing = max(abs(p.y - 0.96) - 0.07, 0.3 - p.z);
    vec3 paint = mix(livery[0], livery[1], inside(min(arrow, wing), pixel_m));
    float intake = max(panel(vec2(p.x + 0.6 * p.z, p.z), vec2(-0.45, 0.05), vec2(0.16, 0.13), 0.05), 0.85 - p.y);
    return fitted(
        paint, min(intake, max(tail, p.z - 0.05)),
        max(panel(vec2(p.x + 0.4 * p.y, p.y), vec2(2.22, 0.8), vec2(0.05, 0.2), 0.04), -0.02 - p.z),
        max(panel(p.yz, vec2(0.68, 0.21), vec2(0.2, 0.04), 0.03), tail),
        max(panel(p.yz, vec2(0.62, 0.1), vec2(0.1, 0.02), 0.01), tail), pixel_m);
}

Coat cabin(vec3 p, float pixel_m) {
    float canopy = max(max(0.42 - p.z, -0.55 - p.x), 0.025 - abs(p.x - 0.05));
    return glazed(mix(livery[0], livery[1], inside(p.y - 0.1, pixel_m)), canopy, pixel_m);
}
#endif

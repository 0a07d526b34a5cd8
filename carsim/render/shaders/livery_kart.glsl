#ifdef FRAGMENT
// The nose, the fairing and the pods.
Coat body(vec3 p, float pixel_m) {
    float stripe = min(p.y - 0.09, max(abs(p.z + 0.05) - 0.04, 1.1 - p.y));
    float plate = max(length(p.xy - vec2(1.15, 0.0)) - 0.19, 0.1 - p.z);
    vec3 paint = mix(livery[0], livery[1], inside(stripe, pixel_m));
    return Coat(mix(paint, vec3(0.96), inside(plate, pixel_m)), 1.0, vec3(0.0));
}

// The helmet.
Coat cabin(vec3 p, float pixel_m) {
    float visor = panel(p.xz, vec2(-0.1, 1.0), vec2(0.36, 0.11), 0.08);
    return glazed(mix(livery[0], vec3(0.96), inside(p.y - 0.08, pixel_m)), visor, pixel_m);
}
#endif

#ifdef FRAGMENT
Coat body(vec3 p, float pixel_m) {
    float tail = inside(p.x + 1.97, pixel_m);
    float nose = inside(1.72 - p.x, pixel_m);
    float flank = step(0.8, p.y);
    float dark = tail * inside(min(panel(p.yz, vec2(0.0, 0.235), vec2(0.80, 0.085), 0.05),
                                   panel(p.yz, vec2(0.0, -0.2), vec2(0.74, 0.19), 0.12)), pixel_m);
    dark += nose * inside(min(panel(p.yz, vec2(0.0, -0.13), vec2(0.40, 0.085), 0.06),
                              panel(p.yz, vec2(0.64, -0.11), vec2(0.14, 0.07), 0.04)), pixel_m);
    vec2 raked = vec2(p.x + 0.5 * p.z, p.z);
    dark += flank * inside(panel(raked, vec2(-0.60, 0.08), vec2(0.09, 0.15), 0.05), pixel_m);
    dark += flank * 0.5 * inside(
        abs(panel(p.xz, vec2(0.16, 0.3), vec2(0.58, 0.48), 0.14)) - 0.003, pixel_m);
    float lens = panel(vec2(p.x + 0.55 * p.y, p.y), vec2(2.19, 0.62), vec2(0.075, 0.15), 0.05);
    float above = step(0.02, p.z);
    dark += above * inside(lens - 0.022, pixel_m);
    vec3 color = mix(mix(striped(p, pixel_m), livery[0], tail * step(p.z, 0.24)), TRIM, saturate(dark));

    float plate = tail * inside(panel(p.yz, vec2(0.0, 0.065), vec2(0.23, 0.05), 0.01), pixel_m);
    float pipe = tail * inside(abs(length(p.yz - vec2(0.42, -0.085)) - 0.045) - 0.01, pixel_m);
    color = mix(color, vec3(0.92, 0.9, 0.82), plate + pipe);

    float lamp = min(panel(p.yz, vec2(0.55, 0.235), vec2(0.21, 0.045), 0.04),
                     panel(p.yz, vec2(0.0, 0.245), vec2(0.4, 0.012), 0.01));
    float reverse = panel(p.yz, vec2(0.24, 0.195), vec2(0.07, 0.018), 0.01);
    vec3 glow = inside(lamp, pixel_m) * tail_light();
    glow += vec3(0.6, 0.03, 0.02) * (lamps.x * saturate(1.0 - lamp * 10.0));
    glow += inside(reverse, pixel_m) * (0.12 + lamps.y);
    glow = glow * tail + above * inside(lens, pixel_m) * HEAD_LIGHT;
    return Coat(color, 1.0 - 0.8 * saturate(dark), glow);
}

Coat cabin(vec3 p, float pixel_m) {
    float rail = 0.60 - 0.06 * saturate(-p.x - 0.5) - 0.25 * (p.z - 0.7);
    float screen = max(0.2 - p.x - 0.25 * p.y * p.y, max(p.y - rail + 0.05, 0.40 - p.z));
    float rear = panel(p.xy, vec2(-1.08, 0.0), vec2(0.38, 0.44), 0.12);
    float side = max(max(rail + 0.035 - p.y, 0.44 - p.z), -0.72 - p.x + 1.1 * (p.z - 0.62));
    return glazed(striped(p, pixel_m), min(min(screen, rear), side), pixel_m);
}
#endif

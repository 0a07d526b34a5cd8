// What is painted on the car, as functions of a point on its left half.

#ifdef FRAGMENT
uniform vec3 livery[2];  // paint, stripes
uniform vec2 lamps;      // braking, reversing

const vec3 TRIM = vec3(0.075, 0.08, 0.095);
const vec3 GLASS = vec3(0.05, 0.08, 0.13);

struct Coat {
    vec3 color;
    float gloss;
    vec3 glow;
};

// 1 where the distance is negative, with an edge one pixel wide.
float inside(float distance_m, float pixel_m) {
    return saturate(0.5 - distance_m / pixel_m);
}

float panel(vec2 point, vec2 centre, vec2 half_size, float radius) {
    return length(max(abs(point - centre) - half_size + radius, 0.0)) - radius;
}

vec3 striped(vec3 p, float pixel_m) {
    return mix(livery[0], livery[1], inside(abs(p.y - 0.125) - 0.085, pixel_m));
}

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
    vec3 glow = inside(lamp, pixel_m) * mix(vec3(0.5, 0.0, 0.02), vec3(1.0, 0.34, 0.22), lamps.x);
    glow += vec3(0.6, 0.03, 0.02) * (lamps.x * saturate(1.0 - lamp * 10.0));
    glow += inside(reverse, pixel_m) * (0.12 + lamps.y);
    glow = glow * tail + above * inside(lens, pixel_m) * vec3(0.9, 0.92, 0.9);
    return Coat(color, 1.0 - 0.8 * saturate(dark), glow);
}

Coat cabin(vec3 p, float pixel_m) {
    float rail = 0.60 - 0.06 * saturate(-p.x - 0.5) - 0.25 * (p.z - 0.7);
    float screen = max(0.2 - p.x - 0.25 * p.y * p.y, max(p.y - rail + 0.05, 0.40 - p.z));
    float rear = panel(p.xy, vec2(-1.08, 0.0), vec2(0.38, 0.44), 0.12);
    float side = max(max(rail + 0.035 - p.y, 0.44 - p.z), -0.72 - p.x + 1.1 * (p.z - 0.62));
    float glass = min(min(screen, rear), side);
    vec3 color = mix(striped(p, pixel_m), GLASS, inside(glass, pixel_m));
    return Coat(color, 1.0 + 1.2 * inside(glass + 0.015, pixel_m), vec3(0.0));
}

Coat wheel(vec3 p, float pixel_m, float blur) {
    float radius = length(p.xz);
    // The fifth power of the direction, as a complex number, repeats five times in a turn.
    vec2 once = p.xz / max(radius, 1e-4);
    float squared = once.x * once.x;
    float fivefold = once.x * (5.0 + squared * (16.0 * squared - 20.0));
    float spokes = inside((abs(fivefold - 0.62) - 0.3) * radius * 0.25, pixel_m);
    float metal = max(mix(spokes, 0.35, blur), inside(0.222 - radius, pixel_m));
    metal = max(metal, inside(radius - 0.055, pixel_m));
    vec3 rim = mix(vec3(0.07), vec3(0.88, 0.88, 0.9), metal);
    rim = mix(rim, livery[0], inside(radius - 0.028, pixel_m));

    float groove = inside(abs(p.y - 0.045) - 0.008, pixel_m);
    float sipes = step(0.7, abs(fivefold + 3.0 * p.y)) * (1.0 - blur);
    vec3 tire = vec3(0.14, 0.14, 0.155) * (1.0 - step(0.325, radius) * max(0.6 * groove, 0.35 * sipes));
    float lettering = mix(step(0.8, squared), 0.25, blur);
    tire = mix(tire, vec3(0.9), lettering * inside(abs(radius - 0.285) - 0.011, pixel_m));
    float on_rim = inside(radius - 0.245, pixel_m);
    return Coat(mix(tire, rim, on_rim), 0.6 * on_rim * metal, vec3(0.0));
}
#endif

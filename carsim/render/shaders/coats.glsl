// What is painted on a car, as functions of a point on the left half of its design.
// Each style's livery_NAME.glsl adds `body` and `cabin`.

#ifdef FRAGMENT
uniform vec3 livery[2];  // paint, stripes
uniform vec2 lamps;      // braking, reversing

const vec3 TRIM = vec3(0.075, 0.08, 0.095);
const vec3 GLASS = vec3(0.05, 0.08, 0.13);
const vec3 HEAD_LIGHT = vec3(0.9, 0.92, 0.9);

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

vec3 tail_light() {
    return mix(vec3(0.5, 0.0, 0.02), vec3(1.0, 0.34, 0.22), lamps.x);
}

// Paint with dark parts and lamps. Each of those is given as a distance that is negative within it.
Coat fitted(vec3 paint, float dark, float head, float tail, float reverse, float pixel_m) {
    float trim = inside(min(dark, min(min(head, tail), reverse) - 0.02), pixel_m);
    vec3 glow = inside(head, pixel_m) * HEAD_LIGHT + inside(tail, pixel_m) * tail_light();
    glow += inside(reverse, pixel_m) * (0.12 + lamps.y);
    return Coat(mix(paint, TRIM, trim), 1.0 - 0.8 * trim, glow);
}

Coat glazed(vec3 paint, float glass, float pixel_m) {
    vec3 color = mix(paint, GLASS, inside(glass, pixel_m));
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

// Darkens creases and the ground beside whatever stands on it, from the depths alone.
//
// Across a plane the inverse of depth is linear on the screen. So the mean of two opposite
// samples is nearer than the pixel between them only in a hollow, and no normals are needed.

#ifdef FRAGMENT
uniform sampler2D depths;
uniform vec2 focal;  // the share of the picture that a metre takes at a distance of one
out vec4 pixel;

const int PAIRS = 8;
const float GOLDEN_ANGLE = 2.39996;

float nearness(ivec2 texel) {
    return 1.0 / depth_in_metres(texelFetch(depths, texel, 0).r);
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy), size = textureSize(depths, 0);
    float own = nearness(here), ahead_m = 1.0 / own;
    float reach_m = min(0.08 * ahead_m, 0.35 + 0.03 * ahead_m);
    vec2 reach = focal * vec2(size) * (reach_m * own), room = vec2(min(here, size - 1 - here));
    float dither = float((here.x & 1) + 2 * ((here.x ^ here.y) & 1)) / 4.0, hidden = 0.0;
    for (int pair = 0; pair < PAIRS; pair++) {
        float share = (float(pair) + dither + 0.25) / float(PAIRS);
        float angle = GOLDEN_ANGLE * float(pair) + 3.1416 * dither;
        ivec2 aside = ivec2(clamp(vec2(cos(angle), sin(angle)) * reach * share, -room, room));
        vec2 rises = (vec2(nearness(here + aside), nearness(here - aside)) * ahead_m - 1.0) * ahead_m;
        // Ignore samples that are far in front, or objects would get a dark halo.
        float close = saturate(2.0 - max(rises.x, rises.y) / (1.5 * reach_m));
        hidden += close * saturate(0.5 * (rises.x + rises.y) / (reach_m * share) - 0.04);
    }
    float strength = saturate(1.6 * hidden / float(PAIRS)) * saturate(2.0 - ahead_m / 120.0);
    pixel = vec4(mix(vec3(1.0), vec3(0.42, 0.44, 0.54), strength), 1.0);
}
#endif

// Anti-aliasing, in the manner of FXAA.

#ifdef FRAGMENT
uniform sampler2D picture;
out vec4 pixel;

vec3 at(vec2 where) {
    return textureLod(picture, where, 0.0).rgb;
}

float luma(vec3 color) {
    return dot(color, vec3(0.3, 0.55, 0.15));
}

// Finds the direction of an edge from the pixel's four corners, and blurs along it alone.
vec3 smoothed() {
    vec2 texel = 1.0 / vec2(textureSize(picture, 0)), corner = 0.5 * texel;
    vec3 middle = at(place);
    vec4 around = vec4(
        luma(at(place - corner)), luma(at(place + corner * vec2(1.0, -1.0))),
        luma(at(place + corner * vec2(-1.0, 1.0))), luma(at(place + corner)));
    float low = min(luma(middle), min(min(around.x, around.y), min(around.z, around.w)));
    float high = max(luma(middle), max(max(around.x, around.y), max(around.z, around.w)));
    if (high - low < max(0.04, 0.1 * high)) return middle;

    vec2 along = vec2(dot(around, vec4(1, 1, -1, -1)), dot(around, vec4(-1, 1, -1, 1)));
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.02), -6.0, 6.0) * texel;
    vec3 near = 0.5 * (at(place - along / 6.0) + at(place + along / 6.0));
    vec3 far = 0.5 * near + 0.25 * (at(place - along / 2.0) + at(place + along / 2.0));
    // A longer blur that meets a new colour has run off the edge.
    return luma(far) < low || luma(far) > high ? near : far;
}

void main() {
    pixel = vec4(smoothed(), 1.0);
}
#endif

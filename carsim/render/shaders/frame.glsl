// Comes before every shader. Positions are relative to the eye, on the world's axes. Colours stay
// in sRGB throughout, which saves software OpenGL a pow() for every pixel. Each file holds both
// stages, and `between` declares what passes from one to the other.

layout(std140) uniform Frame {
    mat4 to_clip;
    vec4 subject;  // the car's centre, and its scale: 0 if no car is ahead of the eye
    float near_m;
};

const vec3 SUNLIGHT = vec3(0.62, 0.50, 0.32);
const vec3 SKYLIGHT = vec3(0.56, 0.61, 0.76);
const vec3 BOUNCED = vec3(0.64, 0.58, 0.60);
const vec3 HAZE = vec3(0.97, 0.84, 0.76);
const vec3 LOW_SKY = vec3(0.58, 0.78, 0.92);
const vec3 ZENITH = vec3(0.13, 0.38, 0.78);

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

#ifdef FRAGMENT
// From 0 to 1, and different in neighbouring pixels.
float dither() {
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
}
#endif

// How far ahead of the eye a value in the depth buffer is.
float depth_in_metres(float depth) {
    return FAR_M * near_m / (near_m + (1.0 - depth) * (FAR_M - near_m));
}

vec3 sky_color(float rise) {
    float low = 1.0 - saturate(rise * 3.6);
    float high = 1.0 - saturate(rise * 1.3);
    return mix(mix(ZENITH, LOW_SKY, high * high * 1.2), HAZE, low * low);
}

// The share of haze in a colour seen from this far. It reaches 1 before the far plane.
float haze(float distance_m) {
    return min(1.16 * distance_m / (distance_m + 800.0), 1.0);
}

// The light on a surface, from its normal's parts upward and toward the sun.
vec3 daylight(float upward, float sunward, float sunlit) {
    float facing = saturate(sunward);
    vec3 ambient = mix(BOUNCED, SKYLIGHT, 0.5 + 0.5 * upward);
    return ambient + SUNLIGHT * (facing * (2.0 - facing) * sunlit);
}

// The ground's textures. They repeat within 256 m, and have a channel for each look.

#ifdef FRAGMENT
uniform sampler2D grain;

#if FINE_TEXTURES
uniform sampler2D patches;

vec4 grain_at(vec2 metres) {
    return texture(grain, metres / 8.0, -0.8) - 0.5;
}

vec4 patches_at(vec2 tiles) {
    return texture(patches, tiles) - 0.5;
}
#else
vec4 grain_at(vec2 metres) {
    return texture(grain, metres / 8.0) - 0.5;
}

// Waves that distort each other. In software they cost much less than one texture lookup.
vec4 patches_at(vec2 tiles) {
    vec3 bends = abs(fract(tiles * mat3x2(5, 2, -3, 7, 11, -4)) - 0.5);
    vec3 waves = abs(fract(tiles * mat3x2(4, -9, 13, 8, -19, 23) + 1.6 * bends) - 0.5) - 0.25;
    float sharp = saturate(1.0 - 18.0 * (fwidth(tiles.x) + fwidth(tiles.y)));
    return vec4(0.09, 0.17, 0.11, 0.13) * (dot(waves, vec3(1.0, 0.8, 0.6)) * sharp);
}
#endif
#endif

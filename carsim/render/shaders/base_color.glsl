// The colour and alpha that a user's material has at a point: its tint times its texture.

#if MATERIAL
between vec4 tint;
#if TEXTURED
between vec2 uv;
#endif

#ifdef VERTEX
in vec4 in_paint;
in vec2 in_uv;

void pass_base_color() {
    tint = in_paint;
#if TEXTURED
    uv = in_uv;
#endif
}
#else
uniform sampler2D image;
uniform float cutoff;

vec4 base_color() {
#if !TEXTURED
    return tint;
#elif ALPHA
    vec4 texel = texture(image, uv, -0.5);
    return tint * vec4(texel.rgb / max(texel.a, 0.004), texel.a);
#else
    return vec4(tint.rgb * texture(image, uv, -0.7).rgb, 1.0);
#endif
}

// Smaller mipmaps lower the alpha. Raise it, or distant leaves and fences would vanish.
float coverage(float alpha) {
#if TEXTURED && !BLENDED
    vec2 texels = fwidth(uv) * vec2(textureSize(image, 0));
    alpha *= 1.0 + 0.2 * max(log2(max(texels.x, texels.y)) - 0.5, 0.0);
#endif
    return alpha;
}
#endif
#endif

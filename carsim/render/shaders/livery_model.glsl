// The user's model has its own colours.

#define MODEL
between vec4 tint;

#ifdef VERTEX
in vec4 in_color;
#else
uniform sampler2D image;

// A negative cutoff stands for glass. It is dithered, and so needs no sorting.
Coat textured(vec4 texel, float cutoff) {
    vec4 color = tint * texel;
    if (color.a < (cutoff < 0.0 ? dither() : cutoff)) discard;
    return Coat(color.rgb, 0.5, vec3(0.0));
}
#endif

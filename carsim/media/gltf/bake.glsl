// Draws a mesh laid flat, in the colours that `paint_at` gives its points.

between vec3 place;
flat between float kind;

#ifdef VERTEX
in vec2 in_uv;
in vec3 in_place;
in float in_kind;

void main() {
    place = in_place;
    kind = in_kind;
    gl_Position = vec4(2.0 * in_uv - 1.0, 0.0, 1.0);
}
#else
uniform float glowing;
out vec4 pixel;

void main() {
    vec3 glow = vec3(0.0);
    vec3 color = paint_at(place, int(kind), glow);
    pixel = vec4(mix(color, glow, glowing), 1.0);
}
#endif

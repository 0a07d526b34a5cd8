// One instance is one straight part, as a ribbon that faces the eye.
flat between vec3 color;
between float side;

#ifdef VERTEX
in vec3 in_start;
in vec3 in_end;
in vec3 in_color;
in float in_width;  // half of it, per metre from the eye

void main() {
    vec3 point = gl_VertexID < 2 ? in_start : in_end;
    vec3 across = cross(in_start, in_end - in_start);
    side = gl_VertexID % 2 == 0 ? -1.0 : 1.0;
    color = in_color;
    point += across * (side * in_width * length(point) / max(length(across), 1e-6));
    gl_Position = to_clip * vec4(point, 1.0);
}
#else
uniform float opacity;
out vec4 pixel;

void main() {
    pixel = vec4(color, opacity * saturate((1.0 - abs(side)) / fwidth(side)));
}
#endif

// The faces of signs. Their brightness doesn't depend on the sun's direction.

between vec3 place;  // in the texture; haze

#ifdef VERTEX
in vec3 in_position;
in vec2 in_place;

void main() {
    vec3 position = in_position + origin;
    place = vec3(in_place, country_haze(position));
    gl_Position = projected(position);
}
#else
uniform sampler2D faces;
out vec4 pixel;

void main() {
    vec3 color = gl_FrontFacing ? texture(faces, place.xy, -0.5).rgb : vec3(0.45, 0.47, 0.52);
    pixel = vec4(mix(color, HAZE, place.z), 1.0);
}
#endif

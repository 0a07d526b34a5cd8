// The shadows of all that stands still.

uniform mat4x3 to_sun_map;
uniform sampler2DShadow sun_map;

// Stepping off the surface keeps it from shading itself.
vec3 place_in_sun_map(vec3 position, vec3 normal) {
    return to_sun_map * vec4(position + 0.1 * normal * sign(dot(normal, SUN)), 1.0);
}

float sunlit(vec3 place) {
    float outside = saturate(max(abs(place.x), abs(place.y)) * 4.0 - 3.0);
    return max(textureLod(sun_map, place * 0.5 + 0.5, 0.0), outside);
}

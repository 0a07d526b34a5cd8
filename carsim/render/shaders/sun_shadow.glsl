// The shadows of all that stands still.

uniform mat4x3 to_sun_map;
uniform sampler2DShadow sun_map;

// Stepping off the surface keeps it from shading itself.
vec3 place_in_sun_map(vec3 position, vec3 normal) {
#if SOFT_LIGHT
    float step_m = 450.0 / float(textureSize(sun_map, 0).x);
#else
    float step_m = 0.1;
#endif
    return to_sun_map * vec4(position + step_m * normal * sign(dot(normal, SUN)), 1.0);
}

float sunlit(vec3 place) {
    float outside = saturate(max(abs(place.x), abs(place.y)) * 4.0 - 3.0);
    place = place * 0.5 + 0.5;
#if SOFT_LIGHT
    // Four filtered looks, on a square that is turned against the texels, hide their steps.
    vec3 one = vec3(0.9, 0.35, 0.0) / float(textureSize(sun_map, 0).x);
    vec3 other = vec3(-one.y, one.x, 0.0);
    float lit = textureLod(sun_map, place + one, 0.0) + textureLod(sun_map, place - one, 0.0)
        + textureLod(sun_map, place + other, 0.0) + textureLod(sun_map, place - other, 0.0);
    return max(smoothstep(0.0, 3.6, lit), outside);
#else
    return max(textureLod(sun_map, place, 0.0), outside);
#endif
}

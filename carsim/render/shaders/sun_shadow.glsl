// The shadows of static objects and of the props.

uniform mat4x3 to_sun_map;
uniform sampler2DShadow sun_map;
uniform float step_m;
uniform vec4 to_prop_map;  // from the sun's map: an offset, and a factor for x and y
uniform vec4 prop_bounds;  // the middle and the half size of the part that holds anything
uniform sampler2DShadow prop_map;

// An offset along the normal keeps a surface from shadowing itself.
vec3 place_in_sun_map(vec3 position, vec3 normal) {
    return to_sun_map * vec4(position + step_m * normal * sign(dot(normal, SUN)), 1.0);
}

float light_in(sampler2DShadow map, vec3 place) {
    float outside = saturate(max(abs(place.x), abs(place.y)) * 4.0 - 3.0);
    place = place * 0.5 + 0.5;
#if SOFT_LIGHT
    // Four filtered samples on a rotated square hide the texels' steps.
    vec3 one = vec3(0.9, 0.35, 0.0) / float(textureSize(map, 0).x);
    vec3 other = vec3(-one.y, one.x, 0.0);
    float lit = textureLod(map, place + one, 0.0) + textureLod(map, place - one, 0.0)
        + textureLod(map, place + other, 0.0) + textureLod(map, place - other, 0.0);
    return max(smoothstep(0.0, 3.6, lit), outside);
#else
    return max(textureLod(map, place, 0.0), outside);
#endif
}

float past_props(vec3 place) {
    place = vec3(place.xy * to_prop_map.w, place.z) + to_prop_map.xyz;
    float lit = 1.0;
    if (all(lessThan(abs(place.xy - prop_bounds.xy), prop_bounds.zw))) lit = light_in(prop_map, place);
    return lit;
}

float sunlit(vec3 place) {
#ifdef WITHOUT_PROPS
    return light_in(sun_map, place);
#else
    return light_in(sun_map, place) * past_props(place);
#endif
}

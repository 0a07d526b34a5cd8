// What the road's shaders share. Near the view distance the land fades into the haze and sinks
// below the horizon, so that chunks appear and disappear unseen.

#ifdef VERTEX
uniform vec3 origin;
uniform float sight_m;

float lost(vec3 position) {
    return saturate((abs(position.x) / sight_m - 0.55) / 0.45);
}

vec4 projected(vec3 position) {
    float share = lost(position);
    return to_clip * vec4(position - vec3(0.0, 0.0, 130.0 * share * share * share), 1.0);
}

// Thinner than over a gym, since turns and signs must be read from far away.
float country_haze(vec3 position) {
    return mix(haze(0.55 * length(position)), 1.0, smoothstep(0.0, 1.0, lost(position)));
}

// Shadows fade with distance before the sun's map ends, and so don't jump when it is redrawn.
float shadowless(vec3 position) {
    return (length(position) - 70.0) / 45.0;
}
#endif

between vec3 rock;
between vec2 clearness;  // at the top, and how far above the haze this is

#ifdef VERTEX
in vec3 in_direction;
in vec2 in_tone;  // sunlit, clear of haze
in float in_depth;

void main() {
    rock = mix(vec3(0.42, 0.43, 0.66), vec3(0.93, 0.62, 0.52), in_tone.x);
    rock = mix(vec3(0.74, 0.75, 0.87), rock, in_tone.y);
    clearness = vec2(0.9, in_direction.z * 22.0);
    gl_Position = (to_clip * vec4(in_direction, 0.0)).xyww;
    gl_Position.z *= in_depth;
}
#else
out vec4 pixel;

void main() {
    float hazy = 1.0 - saturate(clearness.y);
    pixel = vec4(mix(HAZE, rock, clearness.x * (1.0 - hazy * hazy)), 1.0);
}
#endif

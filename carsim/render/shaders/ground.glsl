// Pieces. Patterns are fixed to the world, so neighbours join without a seam.

between vec3 facing;  // the normal's parts upward and toward the sun; the eye's height above
between vec2 metres;
between vec3 sun_place;
flat between vec4 paint;    // colour, and whether it is a coat of paint
flat between vec2 finish;   // seams, gloss
flat between vec4 pattern;  // weights of the textures' channels
#if CUTAWAY
between vec4 sight;
between float above;
#endif

#ifdef VERTEX
uniform vec3 origin;
uniform vec3 eye_in_pattern;
in vec3 in_position;
in vec3 in_normal;
in vec4 in_paint;
in vec4 in_finish;  // seams, gloss, faces x, faces y
in vec4 in_pattern;

void main() {
    vec3 position = in_position + origin;
    facing = vec3(in_normal.z, dot(in_normal, SUN), -dot(in_normal, position));
    vec3 place = position + eye_in_pattern;
    metres = in_finish.z > 0.5 ? place.zy : in_finish.w > 0.5 ? place.xz : place.xy;
    sun_place = place_in_sun_map(position, in_normal);
    paint = in_paint;
    finish = in_finish.xy;
    pattern = 2.0 * in_pattern;
#if CUTAWAY
    sight = from_sight_line(position);
    above = above_subject(position, in_normal, sight);
#endif
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

// Slabs in two tones with joints between, averaged over the pixel so that they never shimmer.
float slabs(vec2 cells) {
    vec2 blur = fwidth(cells) + 1e-5;
    vec2 sharpness = 1.0 / blur;
    vec2 wave = abs(fract(cells * 0.5 + 0.25) - 0.5) * 2.0 - 0.5;
    vec2 tone = clamp(2.0 * wave * sharpness, -1.0, 1.0) * clamp(1.0 - blur, 0.0, 1.0);
    vec2 joint = clamp(1.0 - abs(wave) / (blur + 0.005), 0.0, 1.0) * min(0.008 * sharpness, 1.0);
    return 0.04 * tone.x * tone.y + max(joint.x, joint.y) * mix(0.42, -0.22, paint.a);
}

void main() {
    float distance_m = 1.0 / gl_FragCoord.w;
    vec3 side = gl_FrontFacing ? facing : -facing;
    vec4 marks = grain_at(metres) + patches_at(metres / 128.0);
    float tone = 1.0 + dot(marks, pattern) + finish.x * slabs(metres * (0.125 + 0.375 * paint.a));
#if CUTAWAY
    if (is_cut_away(sight, above, 1.0)) discard;
#endif

    vec3 color = paint.rgb * daylight(side.x, side.y, sunlit(sun_place)) * tone;
    float glancing = saturate(1.0 - side.z * gl_FragCoord.w);
    color = mix(color, vec3(0.86, 0.94, 1.0), finish.y * glancing * glancing * 0.3);
    pixel = vec4(mix(color, HAZE, haze(distance_m)), 1.0);
}
#endif

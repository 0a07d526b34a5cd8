// The road and its shoulders. Markings are averaged over the pixel, so they never shimmer.

between vec3 paint;
between vec3 shoulder;
between vec4 pattern;  // asphalt, dirt, ice, cobbles
between vec4 lane;     // metres along and to the left; half the width; over 1 in a turn with kerbs
between vec4 air;      // as in terrain.glsl
between vec2 metres;
between vec3 sun_place;

#ifdef VERTEX
uniform vec2 eye_in_pattern;
in vec3 in_position;
in vec2 in_facing;
in vec3 in_paint;
in vec3 in_shoulder;
in vec4 in_pattern;
in vec4 in_lane;

void main() {
    vec3 position = in_position + origin;
    paint = in_paint;
    shoulder = in_shoulder;
    pattern = in_pattern;
    lane = in_lane;
    air = vec4(in_facing, country_haze(position), shadowless(position));
    metres = position.xy + eye_in_pattern;
    sun_place = place_in_sun_map(position, vec3(0.0));
    gl_Position = projected(position);
}
#else
uniform float line_m;
out vec4 pixel;

const vec3 WHITE = vec3(0.88, 0.88, 0.86);
const vec3 YELLOW = vec3(0.92, 0.76, 0.26);
const vec3 RED = vec3(0.80, 0.16, 0.13);

// How much of a pixel lies within `half_width` of 0.
float band(float place, float half_width, float blur) {
    return saturate((half_width - abs(place)) / blur + 0.5) * min(2.0 * half_width / blur, 1.0);
}

// From -1 to 1 and back once in each cycle, and 0 where a pixel covers a whole one.
float stripes(float cycles, float blur) {
    float wave = abs(fract(cycles + 0.25) - 0.5) - 0.25;
    return clamp(2.0 * wave / blur, -1.0, 1.0) * saturate(1.5 - 1.5 * blur);
}

void main() {
    vec2 blur = fwidth(lane.xy) + 1e-4;
    float beyond = abs(lane.y) - lane.z;
    float off_road = saturate(beyond / blur.y + 0.5);
    vec4 marks = grain_at(metres) + patches_at(metres / 128.0);
    float tone = 1.0 + 2.0 * mix(dot(marks, pattern), marks.g, off_road);
    // Wheels have worn two tracks into each lane.
    float track = saturate(1.0 - abs(abs(abs(lane.y) - 0.48 * lane.z) - 0.95) * 1.5);
    tone -= track * dot(pattern, vec4(0.06, 0.13, -0.07, 0.05));

    float painted = pattern.x + 0.4 * pattern.z;
    float dashes = 0.5 + 0.5 * stripes(lane.x * 0.08, blur.x * 0.08);
    vec3 color = mix(paint, YELLOW, painted * dashes * band(lane.y, 0.11, blur.y));
    color = mix(color, WHITE, painted * band(beyond + 0.4, 0.12, blur.y));
    if (abs(lane.x - line_m) < 1.0) {
        float chequer = stripes(lane.x * 0.75, blur.x * 0.75) * stripes(lane.y * 0.75, blur.y * 0.75);
        color = vec3(0.5 + 0.38 * chequer);
    }
    vec3 kerb = mix(RED, WHITE, 0.5 + 0.5 * stripes(lane.x * 0.2, blur.x * 0.2));
    float kerbed = step(1.0, lane.w) * pattern.x * saturate((1.0 - beyond) / blur.y + 0.5);
    color = mix(color, shoulder, off_road) * tone;
    color = mix(color, kerb, off_road * kerbed);

    color *= daylight(air.x, air.y, max(sunlit(sun_place), saturate(air.w)));
    pixel = vec4(mix(color, HAZE, air.z), 1.0);
}
#endif

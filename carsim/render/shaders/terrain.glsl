// Verges, fields and hills.

between vec3 grass;
between vec3 meadow;
between vec4 air;  // the normal's parts upward and toward the sun; haze; how far shadows have faded
between vec2 metres;
between vec3 sun_place;

#ifdef VERTEX
uniform vec2 eye_in_pattern;
in vec3 in_position;
in vec2 in_facing;
in vec3 in_grass;
in vec3 in_meadow;

void main() {
    vec3 position = in_position + origin;
    grass = in_grass;
    meadow = in_meadow;
    // Slopes are lit as if steeper, or these gentle hills would look flat.
    float sunward = SUN.z + 1.8 * (in_facing.y - SUN.z);
    air = vec4(in_facing.x, sunward, country_haze(position), shadowless(position));
    metres = position.xy + eye_in_pattern;
    sun_place = place_in_sun_map(position, vec3(0.0));
    gl_Position = projected(position);
}
#else
out vec4 pixel;

void main() {
    vec4 wide = patches_at(metres / 256.0);
    float fine = grain_at(metres).g;
    vec3 paint = mix(grass, meadow, saturate(0.42 + 5.5 * wide.g + 1.5 * fine));
    float sun = max(sunlit(sun_place), saturate(air.w));
    vec3 color = paint * daylight(air.x, air.y, sun) * (1.0 + 0.8 * fine);
    pixel = vec4(mix(color, HAZE, air.z), 1.0);
}
#endif

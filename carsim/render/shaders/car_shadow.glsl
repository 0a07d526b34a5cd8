// Darkens the ground that is already drawn, within a volume around one car's shadow. The sun's
// shadow is the car's outline or else that of two boxes, and softens with height. The car also hides
// the sky from below it.
//
// The ground lies somewhere on the ray through a pixel, so its place in any frame is
// start + ray * scale. Software OpenGL reads these several times faster than it would uniforms.

between vec4 ray_in_strips;  // and along the sunlight
between vec3 ray_in_car;
between vec3 ray_in_map;
flat between vec4 start_in_strips;
flat between vec3 start_in_car;
flat between vec3 start_in_map;
#if !SOFT_LIGHT
flat between vec3 body, cabin_centre, cabin;
#endif

#ifdef VERTEX
uniform mat4x3 volume;
uniform mat4x3 pose;    // its axes are divided by the car's size, as the strips are
uniform float per_m;
// Seen from the sun, a box is the overlap of three strips; these are their normals.
uniform mat3 strips;
uniform vec3 boxes[3];  // in those: the body's half widths, the cabin's centre and half widths
in vec3 in_corner;

void main() {
    vec3 ray = volume * vec4(in_corner, 1.0), start = -pose[3];
    ray_in_strips = vec4(ray * strips, -dot(ray, SUN) * per_m);
    start_in_strips = vec4(start * strips, -dot(start, SUN) * per_m);
    ray_in_car = ray * mat3(pose);
    start_in_car = start * mat3(pose);
    ray_in_map = to_sun_map * vec4(ray, 0.0);
    start_in_map = to_sun_map * vec4(0.3 * SUN, 1.0);
#if !SOFT_LIGHT
    body = boxes[0], cabin_centre = boxes[1], cabin = boxes[2];
#endif
    gl_Position = to_clip * vec4(ray, 1.0);
}
#else
uniform sampler2D depths;
out vec4 pixel;

#if SOFT_LIGHT
uniform sampler2D outline;

// Here the first two strips are the axes of the outline.
float covered(vec4 place) {
    float blur = min(0.012 + 0.005 * abs(place.w), 0.07), sum = 0.0;
    for (int look = 0; look < 12; look++) {
        float angle = 2.39996 * float(look), radius = blur * sqrt((float(look) + 0.5) / 12.0);
        sum += textureLod(outline, 0.5 + 0.5 * (place.xy + radius * vec2(cos(angle), sin(angle))), 0.0).r;
    }
    return sum / 12.0;
}
#else
float rounded(vec3 beyond) {
    return length(max(beyond + 0.2, 0.0)) - 0.2;
}

float covered(vec4 place) {
    float outside = min(
        rounded(abs(place.xyz) - body), rounded(abs(place.xyz - cabin_centre) - cabin));
    return saturate(0.6 - outside / (0.1 + 0.015 * abs(place.w)));
}
#endif

void main() {
    float ahead_m = depth_in_metres(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    float scale = gl_FragCoord.w * ahead_m;

    vec4 place = start_in_strips + ray_in_strips * scale;
    float shade = covered(place) * saturate(place.w + 1.5);
    shade *= sunlit(start_in_map + ray_in_map * scale);

    vec3 beyond = max(abs(start_in_car + ray_in_car * scale) - vec3(1.6, 0.55, 0.45), 0.0);
    float close = saturate(1.0 - 1.5 * dot(beyond, beyond));
    vec3 in_shade = SKYLIGHT / (SKYLIGHT + 0.86 * SUNLIGHT);
    vec3 left = mix(vec3(1.0), in_shade, shade) * (1.0 - 0.62 * close * close);
    pixel = vec4(mix(left, vec3(1.0), haze(ahead_m)), 1.0);
}
#endif

between vec3 position;
between vec3 normal;
between vec3 local;
between float sunshine;
flat between vec2 part;  // finish, and how blurred a wheel is

#ifdef VERTEX
in vec3 in_design;

void main() {
    place(position, normal);
    local = in_design;
#ifdef MODEL
    tint = in_color;
#endif
    sunshine = sunlit(place_in_sun_map(position, normal));
    part = vec2(in_part.x, turns[int(in_part.y)].z);
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

void main() {
    vec3 p = vec3(local.x, abs(local.y), local.z);
    float pixel_m = 0.6 * length(fwidth(local)) + 1e-5;
#ifdef MODEL
    vec4 texel = texture(image, local.xy);
#endif
    Coat coat = Coat(TRIM, 0.25, vec3(0.0));
    switch (int(part.x)) {  // assembly.Finish
#ifdef MODEL
        case 0: coat = textured(texel, local.z); break;
#else
        case 0: coat = body(p, pixel_m); break;
        case 1: coat = cabin(p, pixel_m); break;
#endif
        case 2: coat = Coat(livery[0], 1.0, vec3(0.0)); break;
        case 4: coat = wheel(p, pixel_m, part.y); break;
        case 5: coat = Coat(livery[1], 0.7, vec3(0.0)); break;
        case 7: coat = Coat(TRIM, 1.0, HEAD_LIGHT * vec3(1.0, 0.95, 0.7)); break;
        case 8: coat = Coat(TRIM, 1.0, tail_light()); break;
        case 6: coat = Coat(vec3(0.6, 0.62, 0.66), 1.6, vec3(0.0)); break;
        case 9: coat = Coat(vec3(0.17, 0.17, 0.18), 0.0, vec3(0.0)); break;
    }

    float distance_m = length(position);
#ifdef MODEL
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float low = 0.92;
#else
    vec3 n = normalize(normal);
    float low = part.x == 0.0 ? 0.72 + 0.28 * saturate(local.z * 2.2 + 0.6) : 1.0;
#endif
    vec3 ray = position / distance_m, mirrored = reflect(ray, n);
    vec3 color = coat.color * (daylight(n.z, dot(n, SUN), sunshine) + 0.1) * low;

    vec3 around = mix(vec3(0.2, 0.2, 0.25), sky_color(mirrored.z), saturate(mirrored.z * 14.0 + 0.5));
    float glancing = saturate(1.0 + dot(ray, n));
    color = mix(color, around, coat.gloss * (0.07 + 0.3 * glancing * glancing * glancing));
    float glint = 0.004 / (1.004 - dot(mirrored, SUN));
    color += vec3(1.0, 0.9, 0.7) * (glint * coat.gloss * sunshine) + coat.glow;
    pixel = vec4(mix(color, HAZE, haze(distance_m)), 1.0);
}
#endif

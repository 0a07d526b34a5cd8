between vec3 position;
between vec3 normal;
between vec3 local;
between float sunshine;
flat between vec2 part;  // material, and how blurred a wheel is

#ifdef VERTEX
void main() {
    place(position, normal);
    local = in_position;
    sunshine = sunlit(place_in_sun_map(position, normal));
    part = vec2(in_part.x, turns[int(in_part.y)].z);
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

void main() {
    vec3 p = vec3(local.x, abs(local.y), local.z);
    float pixel_m = 0.6 * length(fwidth(local)) + 1e-5;
    Coat coat = Coat(TRIM, 0.25, vec3(0.0));
    switch (int(part.x)) {  // car_mesh.Material
        case 0: coat = body(p, pixel_m); break;
        case 1: coat = cabin(p, pixel_m); break;
        case 2: coat = Coat(livery[0], 1.0, vec3(0.0)); break;
        case 4: coat = wheel(p, pixel_m, part.y); break;
    }

    float distance_m = length(position);
    vec3 n = normalize(normal), ray = position / distance_m, mirrored = reflect(ray, n);
    float low = part.x == 0.0 ? 0.72 + 0.28 * saturate(local.z * 2.2 + 0.6) : 1.0;
    vec3 color = coat.color * (daylight(n.z, dot(n, SUN), sunshine) + 0.1) * low;

    vec3 around = mix(vec3(0.2, 0.2, 0.25), sky_color(mirrored.z), saturate(mirrored.z * 14.0 + 0.5));
    float glancing = saturate(1.0 + dot(ray, n));
    color = mix(color, around, coat.gloss * (0.07 + 0.3 * glancing * glancing * glancing));
    float glint = 0.004 / (1.004 - dot(mirrored, SUN));
    color += vec3(1.0, 0.9, 0.7) * (glint * coat.gloss * sunshine) + coat.glow;
    pixel = vec4(mix(color, HAZE, haze(distance_m)), 1.0);
}
#endif

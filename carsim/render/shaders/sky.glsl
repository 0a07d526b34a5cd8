between vec3 direction;
between vec3 color;

#ifdef VERTEX
in vec3 in_direction;

const vec3 ABYSS = vec3(0.36, 0.52, 0.80);

void main() {
    direction = in_direction;
    // Past the edge of a level there is only air, which must not look like sand to drive on.
    color = mix(sky_color(direction.z), ABYSS, smoothstep(0.03, 0.55, -direction.z));
    gl_Position = (to_clip * vec4(direction, 0.0)).xyww;
    gl_Position.z *= 0.999999;
}
#else
uniform sampler2D clouds;
out vec4 pixel;

void main() {
    vec3 ray = normalize(direction);
    vec2 cloud = textureLod(clouds, ray.xy * (0.26 / (abs(ray.z) + 0.26)), 0.0).rg;
    vec3 cloud_color = mix(vec3(0.76, 0.74, 0.86), vec3(1.08, 1.0, 0.92), cloud.g);
    float cover = smoothstep(0.3, 0.58, cloud.r);
    vec3 sky = mix(color, cloud_color, cover * saturate(ray.z * 6.0 - 0.25) * 0.92);
    float glow = 0.004 / (1.003 - dot(ray, SUN));
    pixel = vec4(sky + vec3(1.0, 0.82, 0.5) * (glow * saturate(ray.z * 4.0)), 1.0);
}
#endif

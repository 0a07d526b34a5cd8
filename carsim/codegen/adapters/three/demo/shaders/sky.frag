uniform vec3 haze;
uniform vec3 sunward;
uniform sampler2D noise;
varying vec3 direction;

const vec3 LOW_SKY = vec3(0.30, 0.57, 0.83);
const vec3 ZENITH = vec3(0.015, 0.12, 0.57);
const vec3 GROUND = vec3(0.12, 0.12, 0.15);

// Smooth noise, without the creases that linear filtering leaves between texels.
float smoothNoise(vec2 place) {
    vec2 within = fract(place);
    return texture2D(noise, (floor(place) + within * within * (3.0 - 2.0 * within) + 0.5) / 64.0).r;
}

void main() {
    vec3 ray = normalize(direction);
    float low = 1.0 - clamp(ray.y * 3.6, 0.0, 1.0);
    float high = 1.0 - clamp(ray.y * 1.3, 0.0, 1.0);
    vec3 color = mix(mix(ZENITH, LOW_SKY, high * high * high * 1.2), haze, low * low * low);

    vec2 place = 2.6 * ray.xz / (abs(ray.y) + 0.2);
    float broad = smoothNoise(place);
    float density = 0.55 * broad + 0.27 * smoothNoise(2.3 * place) + 0.12 * smoothNoise(5.1 * place)
        + 0.06 * smoothNoise(11.7 * place);
    vec3 cloud = mix(vec3(1.0, 0.95, 0.88), vec3(0.66, 0.64, 0.78), smoothstep(0.62, 0.9, density));
    color = mix(color, cloud, 0.9 * smoothstep(0.55, 0.7, density) * clamp(ray.y * 6.0 - 0.25, 0.0, 1.0));

    color += vec3(1.0, 0.7, 0.3) * clamp(ray.y * 4.0, 0.0, 1.0) * 0.003 / (1.002 - dot(ray, sunward));
    gl_FragColor = vec4(mix(color, GROUND, smoothstep(0.05, 0.25, -ray.y)), 1.0);
    #include <colorspace_fragment>
}

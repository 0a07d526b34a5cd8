// A late afternoon, with clouds and two ranges of mountains. Colours are mixed in sRGB.
shader_type sky;

const vec3 HAZE = vec3(0.95, 0.85, 0.79);
const vec3 LOW_SKY = vec3(0.58, 0.78, 0.92);
const vec3 ZENITH = vec3(0.13, 0.38, 0.78);

float hash(vec2 cell) {
	vec3 mixed = fract(cell.xyx * 0.1031);
	mixed += dot(mixed, mixed.yzx + 33.33);
	return fract((mixed.x + mixed.y) * mixed.z);
}

float noise(vec2 point) {
	vec2 cell = floor(point);
	vec2 part = smoothstep(0.0, 1.0, point - cell);
	return mix(
		mix(hash(cell), hash(cell + vec2(1.0, 0.0)), part.x),
		mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), part.x),
		part.y);
}

float rough_noise(vec2 point) {
	return 0.54 * noise(point) + 0.27 * noise(2.1 * point) + 0.13 * noise(4.7 * point)
		+ 0.06 * noise(10.3 * point);
}

vec3 with_range(vec3 behind, vec3 ray, float seed, float height, vec3 rock) {
	float ridge = height * (rough_noise(normalize(ray.xz) * 4.5 + seed) - 0.15);
	vec3 color = mix(HAZE, rock, smoothstep(0.0, 0.5 * height, ray.y));
	return mix(color, behind, smoothstep(-0.001, 0.001, ray.y - ridge));
}

void sky() {
	float low = 1.0 - clamp(EYEDIR.y * 3.6, 0.0, 1.0);
	float high = 1.0 - clamp(EYEDIR.y * 1.3, 0.0, 1.0);
	vec3 color = mix(mix(ZENITH, LOW_SKY, high * high * 1.2), HAZE, low * low);
	if (EYEDIR.y > 0.04) {
		float cloud = rough_noise(EYEDIR.xz * 4.2 / (EYEDIR.y + 0.26) + 40.0);
		vec3 lit = mix(vec3(1.0, 0.97, 0.93), vec3(0.82, 0.8, 0.9), smoothstep(0.64, 0.82, cloud));
		color = mix(color, lit, smoothstep(0.57, 0.65, cloud) * smoothstep(0.04, 0.2, EYEDIR.y));
	}
	if (EYEDIR.y > 0.0 && EYEDIR.y < 0.15) {
		color = with_range(color, EYEDIR, 20.0, 0.17, vec3(0.76, 0.67, 0.78));
		color = with_range(color, EYEDIR, 63.0, 0.1, vec3(0.84, 0.62, 0.62));
	}
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	COLOR = color;
#else
	COLOR = pow(color, vec3(2.2));
#endif
}

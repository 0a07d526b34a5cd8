between vec4 color;
between vec4 corner;  // in the puff, and in a smaller lobe beside it

#ifdef VERTEX
uniform vec3 screen_axes[2];
in vec3 in_centre;
in vec4 in_color;
in vec3 in_shape;  // share of its life, final radius, phase
in vec3 in_streak;  // from its middle to its leading end
in vec2 in_corner;

void main() {
    float life = in_shape.x, distance_m = length(in_centre);
    float radius = in_shape.y * (0.22 + 0.78 * sqrt(life));
    // A puff that would fill the screen fades first: it would hide the car and take long to draw.
    float clear = saturate((distance_m / radius - 3.5) * 0.4);
    float opacity = in_color.a * saturate(life * 14.0) * (1.0 - life) * clear;
    color = vec4(in_color.rgb * (vec3(0.9, 0.9, 0.94) + vec3(0.14, 0.12, 0.05) * in_corner.y), opacity);
    float turn = in_shape.z + life;
    corner = vec4(in_corner * 1.3, in_corner * 1.7) + vec4(0.3, 0.3, -0.7, -0.7) * vec2(cos(turn), sin(turn)).xyxy;
    vec3 offset = (screen_axes[0] * in_corner.x + screen_axes[1] * in_corner.y) * radius;
    vec3 across = in_streak - in_centre * dot(in_streak, in_centre) / (distance_m * distance_m);
    offset += across * dot(offset, across) / (radius * length(across) + 1e-9);
    // Move a puff toward the eye, so that the ground it sits on doesn't cut it off.
    vec3 position = (in_centre + offset * step(0.015, opacity)) * max(1.0 - 0.6 * radius / distance_m, 0.1);
    gl_Position = to_clip * vec4(position, 1.0);
}
#else
out vec4 pixel;

void main() {
    float body = saturate(1.0 - min(dot(corner.xy, corner.xy), dot(corner.zw, corner.zw)));
    pixel = vec4(color.rgb, saturate(color.a * body * body * (3.0 - 2.0 * body)));
}
#endif

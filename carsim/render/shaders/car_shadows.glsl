// The cars' shadows, from two boxes each. They soften with height, and cost no texture.

const int ROWS = 10;
// For each car: its centre; the normals of three strips; the body's half widths in them; the
// cabin's centre and half widths; the car's three axes.
uniform vec3 shadows[6 * ROWS];
uniform int shadow_count;

float rounded(vec3 beyond, float radius) {
    return length(max(beyond + radius, 0.0)) - radius;
}

// How much of the sun, and of the sky, the cars leave to a point.
vec2 past_cars(vec3 position) {
    vec2 light = vec2(1.0);
    for (int row = 0; row < shadow_count * ROWS; row += ROWS) {
        vec3 offset = position - shadows[row];
        vec3 strips = offset * mat3(shadows[row + 1], shadows[row + 2], shadows[row + 3]);
        float outside = min(
            rounded(abs(strips) - shadows[row + 4], 0.3),
            rounded(abs(strips - shadows[row + 5]) - shadows[row + 6], 0.25));
        float behind = -dot(offset, sun);
        float edge = saturate(0.5 - outside / (0.1 + 0.025 * abs(behind)));
        light.x *= 1.0 - edge * saturate(behind + 1.5);

        vec3 local = offset * mat3(shadows[row + 7], shadows[row + 8], shadows[row + 9]);
        float close = saturate(1.0 - 1.1 * length(max(abs(local) - vec3(1.7, 0.65, 0.45), 0.0)));
        light.y *= 1.0 - 0.72 * close * close;
    }
    return light;
}

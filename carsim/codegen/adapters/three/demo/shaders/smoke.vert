uniform float now;
uniform float lifetime;
uniform float pixelsPerUnit;  // at a distance of one unit from the camera
attribute vec3 velocity;
attribute vec4 tint;
attribute vec2 birth;  // start time and size
varying vec4 shade;

void main() {
    float age = (now - birth.x) / lifetime;
    vec4 seen = modelViewMatrix * vec4(position + velocity * lifetime * age * (1.0 - 0.5 * age), 1.0);
    float size = birth.y * (1.0 + 4.0 * age);
    float fade = clamp(1.0 - age, 0.0, 1.0) * smoothstep(size, 3.0 * size, -seen.z);
    shade = vec4(tint.rgb, tint.a * fade);
    gl_Position = fade > 0.0 ? projectionMatrix * seen : vec4(0.0, 0.0, 2.0, 1.0);
    gl_PointSize = size * pixelsPerUnit / max(-seen.z, 0.01);
}

varying vec3 direction;

void main() {
    direction = position;
    gl_Position = (projectionMatrix * modelViewMatrix * vec4(position, 1.0)).xyww;
    gl_Position.z *= 0.9999999;
}

varying vec4 shade;

void main() {
    float cover = 1.0 - smoothstep(0.1, 0.5, length(gl_PointCoord - 0.5));
    gl_FragColor = vec4(shade.rgb * (1.05 - 0.2 * gl_PointCoord.y), shade.a * cover);
}

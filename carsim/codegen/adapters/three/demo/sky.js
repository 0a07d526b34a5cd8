// A late afternoon sky with clouds.

import * as THREE from "three";
import fragmentShader from "./shaders/sky.frag?raw";
import vertexShader from "./shaders/sky.vert?raw";

export const HAZE = new THREE.Color(0xf7d6c2);
export const SUNWARD = new THREE.Vector3(0.54, 0.63, -0.56).normalize();

const NOISE_TEXELS = 64;

/** Keep it at the camera. It is drawn behind everything else. */
export function makeSky() {
    const material = new THREE.ShaderMaterial({
        vertexShader,
        fragmentShader,
        uniforms: {
            haze: { value: HAZE },
            sunward: { value: SUNWARD },
            noise: { value: makeNoise() },
        },
        side: THREE.BackSide,
        depthWrite: false,
    });
    const sky = new THREE.Mesh(new THREE.BoxGeometry(4, 4, 4), material);
    sky.frustumCulled = false;
    sky.renderOrder = 1;
    return sky;
}

function makeNoise() {
    const texels = Uint8Array.from({ length: NOISE_TEXELS ** 2 }, (_, index) =>
        Math.floor(256 * THREE.MathUtils.seededRandom(index ? undefined : 7)),
    );
    const texture = new THREE.DataTexture(texels, NOISE_TEXELS, NOISE_TEXELS, THREE.RedFormat);
    texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
    texture.minFilter = texture.magFilter = THREE.LinearFilter;
    texture.needsUpdate = true;
    return texture;
}

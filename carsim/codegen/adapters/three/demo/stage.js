// The renderer, with the light, the haze and the gym's model.

import * as THREE from "three";
import { HAZE, SUNWARD, makeSky } from "./sky.js";

const FAR_M = 5000;
/** How far from the car shadows are drawn, for a car of the standard size. */
const SHADOWS_M = 45;
const SHADOW_TEXELS = 2048;
/** Resolution is lowered after frames slower than the first limit, and raised below the second. */
const SLOW_FRAME_S = 1 / 24;
const QUICK_FRAME_S = 1 / 50;
const LOWEST_RESOLUTION = 0.5;

export class Stage {
    scene = new THREE.Scene();
    camera = new THREE.PerspectiveCamera(60, 1, 0.3, FAR_M);
    /** A share of the screen's resolution. */
    resolution = 1;
    #sky = makeSky();
    #sun = new THREE.DirectionalLight(0xffe4bc, 2.9);
    #frames = { count: 0, seconds: 0 };

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {THREE.Object3D} gym
     */
    constructor(canvas, gym) {
        this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
        this.renderer.shadowMap.enabled = true;
        const sky = new THREE.Scene().add(makeSky());
        /** The environment map for glossy materials. */
        this.reflections = new THREE.PMREMGenerator(this.renderer).fromScene(sky, 0, 0.1, 10, {
            size: 64,
        }).texture;

        this.#sun.castShadow = true;
        this.#sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
        this.#sun.shadow.radius = 2;
        this.scene.fog = new THREE.Fog(HAZE, -120, 1900);
        this.scene.add(new THREE.HemisphereLight(0xd4defc, 0xdcc8c0, 1.9));
        this.scene.add(this.#sky, this.#sun, this.#sun.target, gym);
        gym.traverse((part) => {
            if (part instanceof THREE.Mesh) {
                part.castShadow = part.receiveShadow = true;
                if (part.material.map) {
                    part.material.map.anisotropy = 8;
                }
            }
        });
    }

    /** @param {number} frameS How long the last frame took. */
    adaptResolution(frameS) {
        const frames = this.#frames;
        frames.count += 1;
        frames.seconds += frameS;
        if (frames.seconds > 1 && frames.count > 3) {
            const meanS = frames.seconds / frames.count;
            const factor = meanS > SLOW_FRAME_S ? 0.8 : meanS < QUICK_FRAME_S ? 1.05 : 1;
            this.resolution = THREE.MathUtils.clamp(this.resolution * factor, LOWEST_RESOLUTION, 1);
            this.#frames = { count: 0, seconds: 0 };
        }
    }

    /**
     * @param {THREE.Vector3} subject
     * @param {number} scale Its size, as a multiple of the usual car's.
     */
    draw(subject, scale) {
        const { camera, renderer } = this;
        const canvas = renderer.domElement;
        const pixels = this.resolution * Math.min(devicePixelRatio, 2);
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
            Math.max(Math.round(side * pixels), 1),
        );
        if (canvas.width !== width || canvas.height !== height) {
            renderer.setSize(width, height, false);
        }
        camera.aspect = width / height;
        camera.updateProjectionMatrix();
        this.#sky.position.copy(camera.position);
        const ahead = camera.getWorldDirection(new THREE.Vector3());
        this.#aimSun(ahead.multiplyScalar(0.6 * SHADOWS_M * scale).add(subject), SHADOWS_M * scale);
        renderer.render(this.scene, camera);
    }

    /**
     * @param {THREE.Vector3} middle
     * @param {number} reachM
     */
    #aimSun(middle, reachM) {
        const { shadow, target, position } = this.#sun;
        const texelM = (2 * reachM) / SHADOW_TEXELS;
        // Move the shadow camera by whole texels, or the shadows' edges would shimmer.
        const facing = new THREE.Matrix4().lookAt(SUNWARD, new THREE.Vector3(), shadow.camera.up);
        middle.applyMatrix4(facing.transpose()).divideScalar(texelM).round().multiplyScalar(texelM);
        target.position.copy(middle.applyMatrix4(facing.transpose()));
        position.copy(middle).addScaledVector(SUNWARD, 4 * reachM);
        Object.assign(shadow.camera, {
            left: -reachM,
            right: reachM,
            bottom: -reachM,
            top: reachM,
        });
        shadow.camera.far = 8 * reachM;
        shadow.camera.updateProjectionMatrix();
        shadow.normalBias = 2.5 * texelM;
    }
}

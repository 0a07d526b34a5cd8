// Smoke and dust from sliding tires.

import * as THREE from "three";
import { toYUp } from "../carsim/core.js";
import fragmentShader from "./shaders/smoke.frag?raw";
import vertexShader from "./shaders/smoke.vert?raw";
import { lookUnder, slideOf } from "./surface_looks.js";

/** @import { Car } from "../carsim/rapier.js" */

const PUFFS = 256;
const PUFFS_PER_S = 45;
const LIFETIME_S = 1.1;

export class TireSmoke {
    #next = 0;
    #uniforms = {
        now: { value: LIFETIME_S },
        lifetime: { value: LIFETIME_S },
        pixelsPerUnit: { value: 1 },
    };

    constructor() {
        const geometry = new THREE.BufferGeometry();
        for (const [name, size] of Object.entries({
            position: 3,
            velocity: 3,
            tint: 4,
            birth: 2,
        })) {
            geometry.setAttribute(
                name,
                new THREE.BufferAttribute(new Float32Array(PUFFS * size), size),
            );
        }
        const material = new THREE.ShaderMaterial({
            vertexShader,
            fragmentShader,
            uniforms: this.#uniforms,
        });
        Object.assign(material, { transparent: true, depthWrite: false });
        this.points = new THREE.Points(geometry, material);
        this.points.frustumCulled = false;
        this.points.renderOrder = 2;
    }

    /**
     * @param {Car} car
     * @param {number} dt
     */
    step(car, dt) {
        this.#uniforms.now.value += dt;
        car.state.wheels.forEach((wheel, index) => {
            if (Math.random() < slideOf(car, wheel) * PUFFS_PER_S * dt) {
                const { radiusM } = car.rig.model.wheels[index];
                const normal = new THREE.Vector3().copy(toYUp(wheel.normal));
                const velocity = new THREE.Vector3().randomDirection().addScaledVector(normal, 2);
                velocity
                    .multiplyScalar(2 * radiusM)
                    .addScaledVector(toYUp(car.state.velocity), 0.25);
                this.#add({
                    position: normal
                        .multiplyScalar(0.8 * radiusM)
                        .add(toYUp(wheel.point))
                        .toArray(),
                    velocity: velocity.toArray(),
                    tint: lookUnder(car, wheel).spray,
                    birth: [this.#uniforms.now.value, 2 * radiusM],
                });
            }
        });
    }

    /**
     * @param {THREE.PerspectiveCamera} camera
     * @param {number} height Of the picture, in pixels.
     */
    fit(camera, height) {
        this.#uniforms.pixelsPerUnit.value =
            height / 2 / Math.tan(THREE.MathUtils.degToRad(camera.fov / 2));
    }

    /** @param {Record<string, number[]>} puff */
    #add(puff) {
        for (const [name, values] of Object.entries(puff)) {
            const attribute = this.points.geometry.attributes[name];
            attribute.array.set(values, this.#next * values.length);
            attribute.needsUpdate = true;
        }
        this.#next = (this.#next + 1) % PUFFS;
    }
}

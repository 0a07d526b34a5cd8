// Skid marks: a strip behind each wheel, in a ring buffer that reuses the oldest parts.

import * as THREE from "three";
import { toYUp } from "../carsim/core.js";
import { lookUnder, slideOf } from "./surface_looks.js";

/** @import { Car } from "../carsim/rapier.js" */

/** @typedef {{ middle: THREE.Vector3, corners: number[], colors: number[] }} Edge */

const QUADS = 3000;
const QUAD_RADII = 1.2;
/** Above the layers in which a gym's markings are drawn. */
const LIFT_M = 0.025;

export class TireMarks {
    #next = 0;
    /** @type {(Edge | null)[]} Where each wheel's strip ends. */
    #edges = [];

    constructor() {
        const geometry = new THREE.BufferGeometry();
        geometry.setAttribute(
            "position",
            new THREE.BufferAttribute(new Float32Array(12 * QUADS), 3),
        );
        geometry.setAttribute("color", new THREE.BufferAttribute(new Float32Array(16 * QUADS), 4));
        const quads = Array.from({ length: QUADS }, (_, quad) =>
            [0, 1, 2, 2, 1, 3].map((at) => 4 * quad + at),
        );
        geometry.setIndex(quads.flat());
        const material = new THREE.MeshBasicMaterial({
            vertexColors: true,
            side: THREE.DoubleSide,
        });
        Object.assign(material, { transparent: true, depthWrite: false, forceSinglePass: true });
        this.mesh = new THREE.Mesh(geometry, material);
        this.mesh.frustumCulled = false;
    }

    /** Call it after placing the car. */
    cut() {
        this.#edges = [];
    }

    /** @param {Car} car */
    step(car) {
        car.state.wheels.forEach((wheel, index) => {
            const { radiusM, widthM } = car.rig.model.wheels[index];
            const [strength, last] = [slideOf(car, wheel), this.#edges[index]];
            const normal = toYUp(wheel.normal);
            const middle = new THREE.Vector3()
                .copy(toYUp(wheel.point))
                .addScaledVector(normal, LIFT_M);
            if (strength === 0) {
                this.#edges[index] = null;
            } else if (!last || last.middle.distanceTo(middle) > QUAD_RADII * radiusM) {
                const across = middle
                    .clone()
                    .sub(last?.middle ?? middle)
                    .cross(normal)
                    .setLength(widthM / 2);
                const [red, green, blue, opacity] = lookUnder(car, wheel).mark;
                const color = new THREE.Color().setRGB(red, green, blue, THREE.SRGBColorSpace);
                const shade = [...color.toArray(), opacity * Math.sqrt(strength)];
                const corners = [...middle.clone().add(across), ...middle.clone().sub(across)];
                const edge = { middle, corners, colors: [...shade, ...shade] };
                this.#edges[index] = edge;
                this.#add(last ?? edge, edge);
            }
        });
    }

    /**
     * @param {Edge} from
     * @param {Edge} to
     */
    #add(from, to) {
        const { position, color } = this.mesh.geometry.attributes;
        position.array.set([...from.corners, ...to.corners], 12 * this.#next);
        color.array.set([...from.colors, ...to.colors], 16 * this.#next);
        position.needsUpdate = color.needsUpdate = true;
        this.#next = (this.#next + 1) % QUADS;
    }
}

// Draws a car: it moves car.glb's body and wheels to where the physics has them.

import * as THREE from "three";
import { toYUp } from "../carsim/core.js";

/** @import { Car } from "../carsim/rapier.js" */

const WHEELS = ["wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right"];

export class CarModel {
    #car;
    #body;
    #wheels;
    #flame = makeFlame();
    /** @type {THREE.MeshStandardMaterial[]} */
    #materials = [];
    /** The body's pose after each of the last two steps. */
    #before = new THREE.Object3D();
    #latest = new THREE.Object3D();

    /**
     * @param {Car} car
     * @param {THREE.Object3D} scene From car.glb.
     * @param {THREE.Texture} reflections
     */
    constructor(car, scene, reflections) {
        /** @param {string} name */
        const node = (name) => {
            const found = scene.children[0]?.getObjectByName(name);
            if (!found) {
                throw new Error(`car.glb: it has no node "${name}".`);
            }
            return found;
        };
        this.#car = car;
        this.#body = node("body");
        this.#wheels = WHEELS.map(node);
        this.root = scene.children[0];
        this.root.traverse((part) => {
            if (part instanceof THREE.Mesh) {
                part.castShadow = true;
                part.material.envMap = reflections;
                part.material.envMapIntensity = 0.55;
                this.#materials.push(part.material);
            }
        });
        this.root.add(this.#flame);
    }

    /** Call it after each of the world's steps. */
    record() {
        const { body } = this.#car;
        const { x, y, z, w } = body.rotation();
        [this.#before, this.#latest] = [this.#latest, this.#before];
        this.#latest.position.copy(body.translation());
        this.#latest.quaternion.set(x, y, z, w);
    }

    /** Call it after placing the car. */
    cut() {
        this.record();
        this.record();
        this.pose(1);
    }

    /** @param {number} share How far to draw it from the last step but one to the last. */
    pose(share) {
        const { state } = this.#car;
        this.root.position.lerpVectors(this.#before.position, this.#latest.position, share);
        this.root.quaternion.slerpQuaternions(
            this.#before.quaternion,
            this.#latest.quaternion,
            share,
        );
        this.#wheels.forEach((wheel, index) => {
            const { position, rotation } = this.#car.wheelPose(index);
            wheel.position.copy(position);
            wheel.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
        });
        for (const material of this.#materials) {
            material.emissiveIntensity = state.brake || state.handbrake ? 4 : 1;
        }
        this.#fitSize();
        this.#poseFlame(Math.max(state.boosting, Math.min(state.burstS, 1)));
    }

    /** Scales the model, since the tune's size may have changed after the export. */
    #fitSize() {
        const { dimensions, origin, wheels } = this.#car.rig.model;
        const exported = this.root.userData;
        if (!exported.size) {
            return;
        }
        const { scale, position } = this.#body;
        scale.set(dimensions.widthM, dimensions.heightM, dimensions.lengthM);
        scale.divide(new THREE.Vector3().fromArray(exported.size));
        position.fromArray(exported.origin).multiply(scale).negate().add(toYUp(origin));
        wheels.forEach(({ radiusM, widthM }, index) => {
            const round = radiusM / exported.wheel_radii[index];
            this.#wheels[index].scale.set(widthM / exported.wheel_widths[index], round, round);
        });
    }

    /** @param {number} strength */
    #poseFlame(strength) {
        const { dimensions, origin } = this.#car.rig.model;
        const radiusM = 0.13 * dimensions.widthM;
        const lengthM = strength * dimensions.lengthM * (0.4 + 0.15 * Math.random());
        this.#flame.visible = strength > 0;
        this.#flame.scale.set(radiusM, radiusM, lengthM);
        this.#flame.position.set(
            0,
            origin.z + 0.1 * dimensions.heightM,
            origin.x - dimensions.lengthM / 2,
        );
    }
}

/** An orange cone around a white one. Both point backward from the origin. */
function makeFlame() {
    const cone = new THREE.ConeGeometry(1, 1, 12).translate(0, 0.5, 0).rotateX(-Math.PI / 2);
    const [outer, inner] = [0xff7a1a, 0xfff3c0].map(
        (color) =>
            new THREE.MeshBasicMaterial({
                color,
                transparent: true,
                opacity: 0.8,
                depthWrite: false,
            }),
    );
    const core = new THREE.Mesh(cone, inner);
    core.scale.setScalar(0.6);
    core.renderOrder = 1;
    return new THREE.Mesh(cone, outer).add(core);
}

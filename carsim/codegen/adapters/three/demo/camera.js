// A chase camera. It looks along the direction of travel, so you can see a drift's angle. In a loop
// it rotates with the car.

import RAPIER from "@dimforge/rapier3d-compat";
import { MathUtils, Quaternion, Vector3 } from "three";
import { toYUp } from "../carsim/core.js";

/** @import { PerspectiveCamera } from "three" */
/** @import { Car } from "../carsim/rapier.js" */

// These distances are for a car 4.2 m long, and scale with the car.
const BEHIND_M = 7;
const ABOVE_M = 2.6;
const AIM_ABOVE_M = 1.3;
const CLEARANCE_M = 0.5;
const NEAR_M = 0.3;

const SLOW_FOV_DEG = 58;
const FAST_FOV_DEG = 70;
const FAST_MPS = 50;
const TURN_S = 0.2;
const TILT_S = 0.15;
/** How long the camera takes to move back out, after ground has pushed it toward the car. */
const RETURN_S = 0.5;
const SKYWARD = new Vector3(0, 1, 0);

export class ChaseCamera {
    #camera;
    #car;
    #world;
    #ahead = new Vector3(0, 0, 1);
    #up = SKYWARD.clone();
    /** The share of the camera's distance that is not blocked by ground. */
    #reach = 1;
    #speedMps = 0;

    /**
     * @param {PerspectiveCamera} camera
     * @param {Car} car
     * @param {RAPIER.World} world
     */
    constructor(camera, car, world) {
        this.#camera = camera;
        this.#car = car;
        this.#world = world;
    }

    /** The car's size, as a multiple of the usual one. */
    get scale() {
        const { lengthM, widthM, heightM } = this.#car.rig.model.dimensions;
        return Math.max(Math.hypot(lengthM, widthM, heightM) / 4.72, heightM / 1.7);
    }

    /** Snaps the camera to its place behind the car. */
    cut() {
        this.#ahead.copy(this.#nose());
        this.step(Infinity);
    }

    /** @param {number} dt */
    step(dt) {
        const { state } = this.#car;
        const velocity = new Vector3().copy(toYUp(state.velocity));
        const normal = new Vector3().copy(toYUp(state.groundNormal));
        // It stays level on a slope, and tilts with a wall or a loop.
        const tilt = state.grounded ? 1 - MathUtils.smoothstep(normal.y, 0.6, 0.98) : 0;
        const up = SKYWARD.clone().lerp(normal, tilt).normalize();
        const tilting = new Quaternion().setFromUnitVectors(this.#up, up);
        const turn = new Quaternion().slerp(
            tilting,
            eased(dt, state.grounded ? TILT_S : 3 * TILT_S),
        );
        this.#up.applyQuaternion(turn).normalize();

        const isReversing = state.grounded > 0 && state.forwardMps < 0 && state.gear < 0;
        const wanted = this.#nose().multiplyScalar(state.grounded > 1 ? 6 * this.scale : 0);
        wanted.addScaledVector(velocity, isReversing ? 0 : 1).addScaledVector(this.#ahead, 1);
        this.#ahead.applyQuaternion(turn);
        this.#ahead.lerp(wanted.projectOnPlane(this.#up).normalize(), eased(dt, TURN_S));
        this.#ahead.projectOnPlane(this.#up).normalize();
        this.#reach += (1 - this.#reach) * eased(dt, RETURN_S);
        this.#speedMps += (state.speedMps - this.#speedMps) * eased(dt, RETURN_S);
    }

    /** @param {Vector3} subject Where the car is drawn. */
    aim(subject) {
        const { scale } = this;
        const camera = this.#camera;
        const boom = this.#up
            .clone()
            .multiplyScalar(ABOVE_M)
            .addScaledVector(this.#ahead, -BEHIND_M);
        const ray = new RAPIER.Ray(subject, boom.multiplyScalar(scale));
        const margin = CLEARANCE_M / BEHIND_M;
        const hit = this.#world.castRay(
            ray,
            1 + margin,
            true,
            RAPIER.QueryFilterFlags.EXCLUDE_DYNAMIC,
        );
        this.#reach = Math.min(this.#reach, hit ? Math.max(hit.timeOfImpact - margin, 0.2) : 1);

        camera.position.copy(subject).addScaledVector(boom, this.#reach);
        camera.up.copy(this.#up);
        camera.lookAt(subject.clone().addScaledVector(this.#up, AIM_ABOVE_M * scale * this.#reach));
        camera.fov = MathUtils.lerp(
            SLOW_FOV_DEG,
            FAST_FOV_DEG,
            Math.min(this.#speedMps / FAST_MPS, 1),
        );
        camera.near = NEAR_M * scale;
    }

    #nose() {
        const { x, y, z, w } = this.#car.body.rotation();
        return new Vector3(0, 0, 1).applyQuaternion(new Quaternion(x, y, z, w));
    }
}

/**
 * The blend factor for exponential smoothing over `dt`, with the time constant `lagS`.
 * @param {number} dt
 * @param {number} lagS
 */
function eased(dt, lagS) {
    return 1 - Math.exp(-dt / lagS);
}

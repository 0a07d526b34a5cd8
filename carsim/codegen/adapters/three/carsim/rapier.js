// A carsim car in a Rapier world. It needs only Rapier, so it runs in Node as in a browser.
// rapier.d.ts documents each name.

import * as core from "./core.js";
import { callsFor } from "./rapier_calls.js";
import { SmoothGround } from "./smooth_ground.js";

/** @import * as Rapier from "@dimforge/rapier3d-compat" */
/** @import * as Api from "./rapier.js" */

const { ZERO, along, dot, fromYUp, length, scale, sub, toYUp } = core;

const ORIGIN = { x: 0, y: 0, z: 0 };
const NOSE = { x: 0, y: 0, z: 1 };
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };
const CONTROLS = Object.keys(new core.Inputs());
const SURFACE_NUMBERS = /** @type {const} */ (["grip", "traction", "rolling"]);
/** A change of velocity under this, in m/s or rad/s, is only rounding. */
const UNCHANGED = 1e-3;
const TOUCHING_M = 0.02;

/** @type {WeakMap<Rapier.Collider, Api.Surface>} */
const surfaceOf = new WeakMap();
/** @type {WeakMap<Rapier.Collider, SmoothGround>} */
const smoothGroundOf = new WeakMap();
/** Equal surfaces share one object, so they use only one of a rig's surface slots. */
const knownSurfaces = new Map();

/** @type {typeof Api.setSurface} */
export function setSurface(collider, surface) {
    const given = typeof surface === "string" ? builtInSurface(surface) : surface;
    const like = given.like ?? "asphalt";
    if (!core.SURFACE_KINDS.includes(like)) {
        throw new Error(`A surface cannot be like "${like}". ${chooseFrom(core.SURFACE_KINDS)}`);
    }
    const usual = builtInSurface(like);
    const [grip, traction, rolling] = SURFACE_NUMBERS.map((name) => {
        const value = given[name] ?? usual[name];
        if (!Number.isFinite(value) || value < 0) {
            throw new Error(`A surface's "${name}" must be a number from 0 up, not ${value}.`);
        }
        return value;
    });
    const whole = { like, grip, traction, rolling, boost: Boolean(given.boost ?? usual.boost) };
    const key = JSON.stringify(whole);
    knownSurfaces.set(key, knownSurfaces.get(key) ?? whole);
    surfaceOf.set(collider, knownSurfaces.get(key));
}

/** @type {typeof Api.setSmoothNormals} */
export function setSmoothNormals(collider, mesh) {
    smoothGroundOf.set(collider, new SmoothGround(mesh));
}

/** @implements {Api.Car} */
export class Car {
    rig = new core.Rig();
    /** @type {Api.Surface[]} */
    surfaces = [{ like: "asphalt", grip: 1, traction: 1, rolling: 1, boost: false }];

    #rapier;
    #world;
    #calls;
    /** Rapier's rays find a new collider only after the world's next step. */
    #isNew = true;
    /** What Rapier's gyroscopic torque will have added to the spin when its step ends. */
    #precession = ZERO;
    /** @type {Map<Api.Surface, number>} */
    #surfaceIndices = new Map();

    /**
     * @param {Api.RapierModule} RAPIER
     * @param {Rapier.World} world
     * @param {Api.TuneValues} [tune]
     * @param {Api.CarOptions} [options]
     */
    constructor(RAPIER, world, tune = {}, options = {}) {
        const { position = ORIGIN, collisionGroups, ...placing } = options;
        core.loadTune(this.rig, tune);
        this.#rapier = RAPIER;
        this.#world = world;
        this.#stand(position, placing);
        // The car applies gravity itself.
        const body = RAPIER.RigidBodyDesc.dynamic().setGravityScale(0).setCanSleep(false);
        this.body = world.createRigidBody(body.setCcdEnabled(true));
        this.collider = world.createCollider(this.#hull().setDensity(0), this.body);
        this.collider.setFrictionCombineRule(RAPIER.CoefficientCombineRule.Min);
        if (collisionGroups !== undefined) {
            this.collider.setCollisionGroups(collisionGroups);
        }
        this.#calls = callsFor(RAPIER, world, this.body, collisionGroups);
        this.#writeMass();
        this.#writeMotion();
    }

    get state() {
        return this.rig.car;
    }

    /** @param {Api.Controls} [controls] */
    step(controls = {}) {
        const { rig } = this;
        this.#readControls(controls);
        this.#readMotion();
        if (this.#isNew) {
            this.#world.propagateModifiedBodyPositionsToColliders();
        }
        core.beginStep(rig);
        for (let count = core.advance(rig); count > 0; count = core.advance(rig)) {
            for (let number = 0; number < count; number++) {
                this.#cast(core.queuedProbe(rig, number));
            }
        }
        this.#isNew = false;
        this.#writeMotion();
        for (const push of rig.pushes) {
            if (push.massKg > 0) {
                const body = this.#world.getRigidBody(push.collider);
                body.applyImpulseAtPoint(toYUp(push.impulseNs), toYUp(push.point), true);
            }
        }
    }

    /** @param {Api.TuneValues} tune */
    setTune(tune) {
        const before = JSON.stringify(this.rig.model.hull);
        core.loadTune(this.rig, tune);
        if (JSON.stringify(this.rig.model.hull) !== before) {
            this.collider.setShape(this.#hull().shape);
        }
        this.#writeMass();
    }

    /**
     * @param {Api.VectorLike} position
     * @param {Api.Placing} [placing]
     */
    place(position, placing = {}) {
        this.#stand(position, placing);
        this.#writeMotion();
    }

    /** @param {number} index */
    wheelPose(index) {
        const { mount, travelM } = this.rig.model.wheels[index];
        const { compressionM, steerDeg, turnRad } = this.rig.car.wheels[index];
        const [steer, roll] = [(steerDeg * Math.PI) / 360, turnRad / 2];
        return {
            position: { x: mount.y, y: mount.z - travelM + compressionM, z: mount.x },
            rotation: {
                x: Math.cos(steer) * Math.sin(roll),
                y: Math.sin(steer) * Math.cos(roll),
                z: -Math.sin(steer) * Math.sin(roll),
                w: Math.cos(steer) * Math.cos(roll),
            },
        };
    }

    remove() {
        this.#world.removeRigidBody(this.body);
    }

    /**
     * @param {Api.VectorLike} position
     * @param {Api.Placing} placing
     */
    #stand(position, { heading = NOSE, normal, velocity = ORIGIN }) {
        const gravity = fromYUp(this.#world.gravity);
        const up = dot(gravity, gravity) > 0 ? scale(gravity, -1) : core.UP;
        const vectors = /** @type {const} */ ([
            checkedVector("position", position),
            normal ? checkedVector("normal", normal) : up,
            checkedVector("heading", heading),
            checkedVector("velocity", velocity),
        ]);
        this.rig.host.gravity = gravity;
        core.place(this.rig, ...vectors);
        this.#isNew = true;
    }

    #hull() {
        const { spheres, roundingM } = this.rig.model.hull;
        const centres = spheres.flatMap(({ centre }) => [centre.y, centre.z, centre.x]);
        const hull = this.#rapier.ColliderDesc.roundConvexHull(
            new Float32Array(centres),
            roundingM,
        );
        if (!hull) {
            throw new Error("Rapier cannot make a hull of this size. Check the tune's body.");
        }
        return hull;
    }

    #writeMass() {
        const { inertia, tune } = this.rig.model;
        const moments = toYUp(scale(inertia, tune.body.massKg));
        this.body.setAdditionalMassProperties(tune.body.massKg, ORIGIN, moments, UNTURNED, true);
        this.body.recomputeMassPropertiesFromColliders();
        this.collider.setFriction(tune.body.friction);
    }

    /** @param {Api.Controls} controls */
    #readControls(controls) {
        for (const name in controls) {
            if (!CONTROLS.includes(name)) {
                throw new Error(`There is no control "${name}". ${chooseFrom(CONTROLS)}`);
            }
        }
        const { inputs } = this.rig;
        inputs.throttle = checkedControl("throttle", controls.throttle);
        inputs.brake = checkedControl("brake", controls.brake);
        inputs.handbrake = checkedControl("handbrake", controls.handbrake);
        inputs.steer = checkedControl("steer", controls.steer);
        inputs.airRoll = checkedControl("airRoll", controls.airRoll);
        inputs.airPitch = checkedControl("airPitch", controls.airPitch);
        inputs.airYaw = checkedControl("airYaw", controls.airYaw);
        inputs.boost = checkedControl("boost", controls.boost);
        inputs.jump = checkedControl("jump", controls.jump);
    }

    #readMotion() {
        const { body } = this;
        const { host } = this.rig;
        const velocity = fromYUp(body.linvel());
        const { x, y, z, w } = body.rotation();
        // Asking for contacts is slow, and a car whose velocity has not changed has hit nothing.
        host.touching = length(sub(velocity, host.velocity)) > UNCHANGED && this.#touches();
        host.dt = this.#world.timestep;
        host.gravity = fromYUp(this.#world.gravity);
        host.position = fromYUp(body.translation());
        host.orientation = [z, x, y, w];
        host.velocity = velocity;
        const spin = sub(fromYUp(body.angvel()), this.#precession);
        const doubt = 2 * length(this.#precession) * length(spin) * host.dt;
        if (length(sub(spin, host.spin)) > doubt) {
            host.spin = spin;
        }
    }

    #writeMotion() {
        const { body } = this;
        const { host } = this.rig;
        if (host.moved) {
            const [z, x, y, w] = host.orientation;
            body.setTranslation(toYUp(host.position), false);
            body.setRotation({ x, y, z, w }, false);
        }
        // Rapier's gyroscopic torque cannot be turned off, and the tune has its own. Adjust the
        // starting spin, so that with Rapier's torque the body turns as far as the car did.
        const change = scale(this.#gyroscopicAcceleration(), host.dt);
        const substeps = this.#world.numSolverIterations;
        const share = (substeps + 1) / (2 * substeps);
        this.#precession = scale(change, 1 - share);
        this.#calls.setVelocities(toYUp(host.velocity), toYUp(along(host.spin, change, -share)));
    }

    /** By Euler's equations, in the world's frame. */
    #gyroscopicAcceleration() {
        const axes = core.axesOf(this.rig.host.orientation);
        const spin = core.toLocal(axes, this.rig.host.spin);
        const { x, y, z } = this.rig.model.inertia;
        const local = new core.Vec3(
            ((y - z) / x) * spin.y * spin.z,
            ((z - x) / y) * spin.z * spin.x,
            ((x - y) / z) * spin.x * spin.y,
        );
        return core.toWorld(axes, local);
    }

    #touches() {
        let touches = false;
        this.#world.contactPairsWith(this.collider, (other) => {
            this.#world.contactPair(this.collider, other, (manifold) => {
                for (let index = 0; index < manifold.numContacts(); index++) {
                    touches ||=
                        manifold.contactImpulse(index) > 0 ||
                        manifold.contactDist(index) < TOUCHING_M;
                }
            });
        });
        return touches;
    }

    /** @param {core.Probe} probe */
    #cast(probe) {
        const path = sub(probe.end, probe.start);
        const hit = this.#isNew
            ? this.#calls.castAtEach(toYUp(probe.start), toYUp(path))
            : this.#calls.cast(toYUp(probe.start), toYUp(path));
        // A ray that starts inside a shape has no usable normal.
        if (!hit || hit.timeOfImpact === 0) {
            return;
        }
        const { collider } = hit;
        probe.hit = true;
        probe.point = along(probe.start, path, hit.timeOfImpact);
        const smooth = smoothGroundOf.get(collider)?.normalAt(toYUp(probe.point), hit.normal);
        probe.normal = fromYUp(smooth ?? hit.normal);
        probe.surface = this.#surfaceIndex(collider);
        probe.velocity = ZERO;
        probe.massKg = 0;
        const body = collider.parent();
        if (body && !body.isFixed()) {
            probe.velocity = fromYUp(body.velocityAtPoint(toYUp(probe.point)));
            probe.massKg = body.isDynamic() ? body.mass() : 0;
            probe.collider = body.handle;
        }
    }

    /** @param {Rapier.Collider} collider */
    #surfaceIndex(collider) {
        const surface = surfaceOf.get(collider);
        return surface ? (this.#surfaceIndices.get(surface) ?? this.#addSurface(surface)) : 0;
    }

    /** @param {Api.Surface} surface */
    #addSurface(surface) {
        const index = this.surfaces.length;
        if (index === core.MAX_SURFACES) {
            throw new Error(`A car can tell at most ${index} different surfaces apart.`);
        }
        const { like, grip, traction, rolling, boost } = surface;
        const kind = core.SURFACE_KINDS.indexOf(like);
        core.setSurface(this.rig, index, kind, grip, traction, rolling, boost);
        this.surfaces.push(surface);
        this.#surfaceIndices.set(surface, index);
        return index;
    }
}

/** @param {string} name */
function builtInSurface(name) {
    const surface = core.BUILT_IN_SURFACES.find((each) => each.name === name.toLowerCase());
    if (!surface) {
        const names = core.BUILT_IN_SURFACES.map((each) => each.name);
        throw new Error(`There is no surface "${name}". ${chooseFrom(names)}`);
    }
    return { ...surface, like: core.SURFACE_KINDS[surface.like] };
}

/**
 * @param {string} name
 * @param {Api.VectorLike} given
 */
function checkedVector(name, given) {
    const [x, y, z] = Array.isArray(given) ? given : [given?.x, given?.y, given?.z];
    if (![x, y, z].every(Number.isFinite)) {
        throw new Error(`"${name}" must be { x, y, z } or [x, y, z], with finite numbers.`);
    }
    return fromYUp({ x, y, z });
}

/**
 * @param {string} name
 * @param {number | boolean} [given]
 */
function checkedControl(name, given = 0) {
    const value = Number(given);
    if (Number.isNaN(value)) {
        throw new Error(`The control "${name}" must be a number, not ${String(given)}.`);
    }
    return value;
}

/** @param {readonly string[]} names */
function chooseFrom(names) {
    return `Choose from: ${names.join(", ")}.`;
}

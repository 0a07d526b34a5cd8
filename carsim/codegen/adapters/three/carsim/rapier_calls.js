// The calls to Rapier that a car makes in every step.
//
// Rapier's JavaScript layer creates and frees a WebAssembly object for each vector that it is
// given, which costs more than casting the ray. `QuickCalls` reuses two such objects. That relies
// on undocumented parts of Rapier, so any other version of Rapier gets `PlainCalls`.

/** @import * as Rapier from "@dimforge/rapier3d-compat" */
/** @import { RapierModule } from "./rapier.js" */

/** @typedef {{ collider: Rapier.Collider, timeOfImpact: number, normal: Rapier.Vector }} RayHit */

const QUICK_VERSION = /^0\.21\./;

/**
 * @param {RapierModule} RAPIER
 * @param {Rapier.World} world
 * @param {Rapier.RigidBody} body The car's.
 * @param {number | undefined} groups
 * @returns {PlainCalls}
 */
export function callsFor(RAPIER, world, body, groups) {
    const Calls = QUICK_VERSION.test(RAPIER.version()) ? QuickCalls : PlainCalls;
    return new Calls(RAPIER, world, body, groups);
}

class PlainCalls {
    /**
     * @param {RapierModule} RAPIER
     * @param {Rapier.World} world
     * @param {Rapier.RigidBody} body
     * @param {number | undefined} groups
     */
    constructor(RAPIER, world, body, groups) {
        this.rapier = RAPIER;
        this.world = world;
        this.body = body;
        this.groups = groups;
        this.flags = RAPIER.QueryFilterFlags.EXCLUDE_SENSORS;
    }

    /**
     * The first hit, ignoring the car itself. Its time of impact is a fraction of `path`.
     * @param {Rapier.Vector} start
     * @param {Rapier.Vector} path
     * @returns {RayHit | null}
     */
    cast(start, path) {
        const { world, flags, groups, body } = this;
        const ray = new this.rapier.Ray(start, path);
        return world.castRayAndGetNormal(ray, 1, true, flags, groups, undefined, body);
    }

    /**
     * Like `cast`, but tests every collider. So it also finds those added since the last step.
     * @param {Rapier.Vector} start
     * @param {Rapier.Vector} path
     * @returns {RayHit | null}
     */
    castAtEach(start, path) {
        const ray = new this.rapier.Ray(start, path);
        /** @type {RayHit | null} */
        let nearest = null;
        this.world.forEachCollider((collider) => {
            const isSolid = collider.isEnabled() && !collider.isSensor();
            if (isSolid && collider.parent() !== this.body && meet(this.groups, collider)) {
                const hit = collider.castRayAndGetNormal(ray, nearest?.timeOfImpact ?? 1, true);
                nearest = hit ? { ...hit, collider } : nearest;
            }
        });
        return nearest;
    }

    /**
     * @param {Rapier.Vector} velocity
     * @param {Rapier.Vector} spin
     */
    setVelocities(velocity, spin) {
        this.body.setLinvel(velocity, false);
        this.body.setAngvel(spin, false);
    }
}

class QuickCalls extends PlainCalls {
    #first = this.rapier.VectorOps.intoRaw(this.rapier.VectorOps.zeros());
    #second = this.rapier.VectorOps.intoRaw(this.rapier.VectorOps.zeros());
    #normal = new Float32Array(3);

    /** @type {PlainCalls["cast"]} */
    cast(start, path) {
        const { broadPhase, narrowPhase, bodies, colliders } = this.world;
        const hit = broadPhase.raw.castRayAndGetNormal(
            narrowPhase.raw,
            bodies.raw,
            colliders.raw,
            copied(start, this.#first),
            copied(path, this.#second),
            1,
            true,
            this.flags,
            this.groups,
            undefined,
            this.body.handle,
            NO_PREDICATE,
        );
        if (!hit) {
            return null;
        }
        const normal = this.#normal;
        hit.normal(normal);
        const found = {
            collider: this.world.getCollider(hit.colliderHandle()),
            timeOfImpact: hit.time_of_impact(),
            normal: { x: normal[0], y: normal[1], z: normal[2] },
        };
        hit.free();
        return found;
    }

    /** @type {PlainCalls["setVelocities"]} */
    setVelocities(velocity, spin) {
        const { raw } = this.world.bodies;
        raw.rbSetLinvel(this.body.handle, copied(velocity, this.#first), false);
        raw.rbSetAngvel(this.body.handle, copied(spin, this.#second), false);
    }
}

/** Rapier's types ask for a function here, and its own code passes none. */
const NO_PREDICATE = /** @type {never} */ (undefined);

/**
 * @template {Rapier.Vector} T
 * @param {Rapier.Vector} from
 * @param {T} to
 */
function copied(from, to) {
    to.x = from.x;
    to.y = from.y;
    to.z = from.z;
    return to;
}

/**
 * Rapier's rule for collision groups.
 *
 * @param {number | undefined} groups
 * @param {Rapier.Collider} collider
 */
function meet(groups, collider) {
    const other = collider.collisionGroups();
    return groups === undefined || Boolean((groups >>> 16) & other && (other >>> 16) & groups);
}

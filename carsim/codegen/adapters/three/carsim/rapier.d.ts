// A carsim car in a Rapier world. Units are metres, kilograms and seconds. The frame has y up, the
// car's nose along +z and its left along +x, as in glTF.

import type * as Rapier from "@dimforge/rapier3d-compat";
import type { Rig, State } from "./core.js";

export type RapierModule = Pick<
    typeof Rapier,
    | "CoefficientCombineRule"
    | "ColliderDesc"
    | "QueryFilterFlags"
    | "Ray"
    | "RigidBodyDesc"
    | "VectorOps"
    | "version"
>;

export type VectorLike = Rapier.Vector | number[];

/** A parsed tune.json, such as `{ "grip.sliding": 1.6 }`. A missing key takes its default. */
export type TuneValues = Record<string, unknown>;

/** A control that is left out is 0. One beyond its range is clamped. */
export interface Controls {
    /** From -1, in reverse, to 1. */
    throttle?: number;
    /** From 0 to 1. */
    brake?: number | boolean;
    /** From 0 to 1. A tap in a turn starts a drift. */
    handbrake?: number | boolean;
    /** From -1, to the left, to 1. */
    steer?: number;
    /** From -1 to 1, which rolls to the right. */
    airRoll?: number;
    /** From -1 to 1, which lowers the nose. */
    airPitch?: number;
    /** From -1 to 1, which turns to the left. */
    airYaw?: number;
    /** From 0 to 1, in a tune that has boost. */
    boost?: number | boolean;
    /** From 0 to 1, in a tune that can jump. */
    jump?: number | boolean;
}

export interface Placing {
    /** Where the nose points. By default, along +z. */
    heading?: VectorLike;
    /** Of the ground at that point. By default, against gravity. */
    normal?: VectorLike;
    velocity?: VectorLike;
}

export interface CarOptions extends Placing {
    /** A point on the ground. The car stands on it, settled. */
    position?: VectorLike;
    /** Rapier's, for both the hull and the wheels. */
    collisionGroups?: number;
}

export interface Surface {
    /** The built-in surface whose parameters in the tune apply, and whose numbers are the defaults. */
    like: string;
    /** Multiplies the car's sideways friction. */
    grip: number;
    /** Multiplies how hard it can drive and brake. */
    traction: number;
    /** Multiplies its rolling resistance. */
    rolling: number;
    /** It is a boost pad. */
    boost: boolean;
}

/** As given to `ColliderDesc.trimesh`, with a normal for each vertex. */
export interface SmoothMesh {
    vertices: ArrayLike<number>;
    normals: ArrayLike<number>;
    indices: ArrayLike<number>;
}

/** Says what a collider is made of, for every car: a name such as "ice", or numbers of your own. */
export function setSurface(collider: Rapier.Collider, surface: string | Partial<Surface>): void;

/**
 * Lets wheels feel a mesh's own normals, so that a coarsely divided bank drives like a curve.
 * It is for ground that stays where it is. Give `mesh` in the world's frame.
 */
export function setSmoothNormals(collider: Rapier.Collider, mesh: SmoothMesh): void;

export class Car {
    /** Throws an error that names the key, if the tune has an unknown one or a bad value. */
    constructor(RAPIER: RapierModule, world: Rapier.World, tune?: TuneValues, options?: CarOptions);

    /** Its origin is the centre of mass. Impulses, forces and joints act on it as on any other. */
    readonly body: Rapier.RigidBody;
    /** The hull. Wheels are rays, and have no colliders. */
    readonly collider: Rapier.Collider;
    /** The core's own record, with `rig.model.tune`. Its vectors have z up: see `toYUp`. */
    readonly rig: Rig;
    /** What each wheel's `surface` is an index of. */
    readonly surfaces: Surface[];

    /** `speedMps`, `rpm`, `gear`, `drifting`, `grounded`, `jumps` and the rest of core.d.ts's. */
    get state(): State;

    /** Call it once before each `world.step()`. The world may have any time step. */
    step(controls?: Controls): void;

    /** Changes the tune while the car drives. If that throws, the car keeps the one that it had. */
    setTune(tune: TuneValues): void;

    /** Stands the car on a point of the ground, settled. Its counters start again from 0. */
    place(position: VectorLike, placing?: Placing): void;

    /** In the body's frame. 0 is the front left wheel, then front right, rear left and rear right. */
    wheelPose(index: number): { position: Rapier.Vector; rotation: Rapier.Rotation };

    /** Takes the car out of its world. */
    remove(): void;
}

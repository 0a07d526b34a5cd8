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

/** A missing control is 0. Values are clamped to their range. */
export interface Controls {
    /** From -1 (reverse) to 1. */
    throttle?: number;
    /** From 0 to 1. */
    brake?: number | boolean;
    /** From 0 to 1. A tap in a turn starts a drift. */
    handbrake?: number | boolean;
    /** From -1 (left) to 1 (right). */
    steer?: number;
    /** From -1 to 1. Positive rolls to the right. */
    airRoll?: number;
    /** From -1 to 1. Positive lowers the nose. */
    airPitch?: number;
    /** From -1 to 1. Positive turns to the left. */
    airYaw?: number;
    /** From 0 to 1, in a tune that has boost. */
    boost?: number | boolean;
    /** From 0 to 1, in a tune that can jump. */
    jump?: number | boolean;
}

export interface Placing {
    /** Where the nose points. By default, along +z. */
    heading?: VectorLike;
    /** The ground's normal at that point. By default, it points against gravity. */
    normal?: VectorLike;
    velocity?: VectorLike;
}

export interface CarOptions extends Placing {
    /** A point on the ground. The car is placed on it, at its ride height. */
    position?: VectorLike;
    /** Rapier's collision groups, for both the hull and the wheels. */
    collisionGroups?: number;
}

export interface Surface {
    /**
     * The built-in surface that this is based on. It gives the default values below, and chooses
     * which of the tune's `surface` parameters apply.
     */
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

/** Sets a collider's surface for every car: a name such as "ice", or your own values. */
export function setSurface(collider: Rapier.Collider, surface: string | Partial<Surface>): void;

/**
 * Makes wheels use a mesh's smooth normals, so that a low-poly bank drives like a curve. Use it
 * only for static ground. Give `mesh` in world space.
 */
export function setSmoothNormals(collider: Rapier.Collider, mesh: SmoothMesh): void;

export class Car {
    /** Throws an error that names the key, if the tune has an unknown one or a bad value. */
    constructor(RAPIER: RapierModule, world: Rapier.World, tune?: TuneValues, options?: CarOptions);

    /**
     * The rigid body. Its origin is the centre of mass. You can use impulses, forces and joints.
     */
    readonly body: Rapier.RigidBody;
    /** The hull. Wheels are rays, and have no colliders. */
    readonly collider: Rapier.Collider;
    /** The core's data, including `rig.model.tune`. Its vectors have z up: see `toYUp`. */
    readonly rig: Rig;
    /** A wheel's `surface` is an index into this array. */
    readonly surfaces: Surface[];

    /** `speedMps`, `rpm`, `gear`, `drifting`, `grounded`, `jumps` and more: see core.d.ts. */
    get state(): State;

    /** Call it once before each `world.step()`. The world may have any time step. */
    step(controls?: Controls): void;

    /** Changes the tune while the car drives. If it throws, the car keeps its old tune. */
    setTune(tune: TuneValues): void;

    /**
     * Teleports the car to a point on the ground, at its ride height. Its counters restart at 0.
     */
    place(position: VectorLike, placing?: Placing): void;

    /**
     * Relative to the body. The wheels are 0 front left, 1 front right, 2 rear left, 3 rear right.
     */
    wheelPose(index: number): { position: Rapier.Vector; rotation: Rapier.Rotation };

    /** Takes the car out of its world. */
    remove(): void;
}

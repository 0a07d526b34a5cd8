// Reads a reference trace, and drives it in Rapier. traces/README.md describes the files.

import { Car, setSmoothNormals } from "../carsim/rapier.js";

/** @import { Controls, TuneValues } from "../carsim/rapier.js" */

const CONTROLS = [
    ...["throttle", "brake", "handbrake", "steer"],
    ...["airRoll", "airPitch", "airYaw", "boost", "jump"],
];
/** Below this speed a drift angle means nothing. */
const SLIDING_MPS = 2;

/** @param {string} text */
export function parseTrace(text) {
    const lines = text.split("\n").map((line) => line.trim().split(/\s+/));
    /** @param {string} keyword */
    const rows = (keyword) => lines.filter(([word]) => word === keyword).map((row) => row.slice(1));
    /** @param {string} keyword */
    const numbers = (keyword) => {
        if (!rows(keyword).length) {
            throw new Error(`The trace has no line "${keyword}". Export the car again.`);
        }
        return rows(keyword).map((row) => row.map(Number));
    };
    return {
        seconds: numbers("seconds")[0][0],
        gravity: numbers("gravity")[0][0],
        figures: numbers("figure").map(([, value, tolerance], index) => ({
            name: rows("figure")[index][0],
            value,
            tolerance,
        })),
        script: numbers("controls").map(([from, ...levels]) => ({
            from,
            /** @type {Controls} */
            controls: Object.fromEntries(CONTROLS.map((name, index) => [name, levels[index]])),
        })),
        end: numbers("path").slice(-1)[0].slice(1),
        vertices: new Float32Array(numbers("triangle").flatMap((row) => row.slice(0, 9))),
        normals: new Float32Array(numbers("triangle").flatMap((row) => row.slice(9))),
    };
}

/**
 * Returns each figure that a trace may name.
 *
 * @param {typeof import("@dimforge/rapier3d-compat").default} RAPIER
 * @param {TuneValues} tune
 * @param {ReturnType<typeof parseTrace>} trace
 * @param {number} rateHz
 * @returns {Record<string, number>}
 */
export function driveTrace(RAPIER, tune, trace, rateHz) {
    const world = new RAPIER.World({ x: 0, y: -trace.gravity, z: 0 });
    world.timestep = 1 / rateHz;
    const { vertices, normals } = trace;
    const indices = Uint32Array.from({ length: vertices.length / 3 }, (_, index) => index);
    const flags = RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES;
    const ground = world.createCollider(RAPIER.ColliderDesc.trimesh(vertices, indices, flags));
    setSmoothNormals(ground, { vertices, normals, indices });
    const car = new Car(RAPIER, world, tune);

    const most = { top_speed_mps: 0, drift_deg: 0, air_s: 0, height_m: 0 };
    for (let step = 0; step < Math.round(trace.seconds * rateHz); step++) {
        car.step(trace.script.findLast(({ from }) => Math.round(from * rateHz) <= step)?.controls);
        world.step();
        const { speedMps, slipDeg, jumpS } = car.state;
        most.top_speed_mps = Math.max(most.top_speed_mps, speedMps);
        most.drift_deg = Math.max(most.drift_deg, speedMps > SLIDING_MPS ? Math.abs(slipDeg) : 0);
        most.air_s = Math.max(most.air_s, jumpS);
        most.height_m = Math.max(most.height_m, car.body.translation().y);
    }
    const [{ x, y, z }, turn] = [car.body.translation(), car.body.rotation()];
    world.free();
    return {
        ...most,
        end_error_m: Math.hypot(x - trace.end[0], y - trace.end[1], z - trace.end[2]),
        upright: 1 - 2 * (turn.x ** 2 + turn.z ** 2),
    };
}

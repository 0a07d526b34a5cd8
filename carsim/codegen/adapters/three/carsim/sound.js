// Plays a car's sound with Web Audio. Everything specific to a pack is in sound.json: for each
// file, the curves that set its gain and pitch. sound.d.ts documents each name.

/** @import { Car } from "./rapier.js" */
/** @import * as Api from "./sound.js" */

/** Gains and pitches glide to each new value, so that steps between frames are not heard. */
const GLIDE_S = 0.012;
/** Changes are scheduled this far ahead, so that every loop applies them at the same sample. */
const AHEAD_S = 0.03;
const LOOSE_SURFACES = ["dirt", "grass", "sand"];
const LEAST_IMPACT_MPS = 0.8;
const IMPACT_REST_S = 0.09;

/** @type {typeof Api.cueOf} */
export function cueOf({ state, surfaces, rig }) {
    // A car that follows an acceleration curve cruises at its redline, and must not stutter there.
    const isCruising = state.limiterS > 0 && rig.model.tune.drivetrain.accelerationCurve[0][0] >= 0;
    const load = isCruising ? Math.abs(state.throttle) : state.engineLoad;
    /** @type {Api.Cue} */
    const cue = {
        rpm: state.rpm,
        load: state.shiftS > 0 ? 0 : load,
        speed_mps: state.speedMps,
        scraping: Number(state.scraping),
        boosting: state.boosting,
    };
    /** @type {(name: string, value: number) => void} */
    const addQuarter = (name, value) => {
        cue[name] = (cue[name] ?? 0) + value / 4;
    };
    for (const wheel of state.wheels.filter(({ contact }) => contact)) {
        const { like, boost } = surfaces[wheel.surface];
        const ground = like === "ice" ? "ice_" : LOOSE_SURFACES.includes(like) ? "dirt_" : "";
        addQuarter(like === "boost" ? "asphalt" : like, 1);
        addQuarter("boost", Number(boost));
        addQuarter(`${ground}slip_mps`, Math.abs(wheel.slipMps));
    }
    return cue;
}

/** @implements {Api.CarSound} */
export class CarSound {
    #context;
    #periodS;
    #loops;
    #shots;
    /** @type {{ state: Car["state"], gear: number, jumps: number, hops: number, impactsMps: number } | undefined} */
    #before;
    #lastImpactS = -Infinity;

    /**
     * @param {BaseAudioContext} context
     * @param {string | URL} folder
     */
    static async load(context, folder) {
        const base = String(folder).replace(/\/?$/, "/");
        /** @type {Api.SoundPack} */
        const pack = await read(`${base}sound.json`, (response) => response.json());
        const names = [
            ...pack.loops.map(({ file }) => file),
            ...pack.shots.flatMap(({ files }) => files),
        ];
        /** @type {Map<string, AudioBuffer>} */
        const buffers = new Map();
        const decode = async (/** @type {Response} */ response) =>
            context.decodeAudioData(await response.arrayBuffer());
        await Promise.all(
            [...new Set(names)].map(async (name) => {
                buffers.set(name, await read(base + encodeURIComponent(name), decode));
            }),
        );
        return new CarSound(context, pack, buffers);
    }

    /**
     * @param {BaseAudioContext} context
     * @param {Api.SoundPack} pack
     * @param {Map<string, AudioBuffer>} buffers
     */
    constructor(context, pack, buffers) {
        this.#context = context;
        this.#periodS = pack.time_s_period;
        this.output = new GainNode(context);
        this.output.connect(context.destination);
        this.#loops = pack.loops.map((loop) => {
            const source = new AudioBufferSourceNode(context, {
                buffer: buffers.get(loop.file),
                loop: true,
            });
            const volume = new GainNode(context, { gain: 0 });
            source.connect(volume).connect(this.output);
            return {
                loop,
                source,
                gain: new Glide(volume.gain, 0),
                pitch: new Glide(source.playbackRate),
            };
        });
        this.#shots = pack.shots.map((shot) => ({
            shot,
            takes: shot.files.map((file) => buffers.get(file)),
            played: 0,
        }));
    }

    /**
     * @param {Car} car
     * @param {number} [timeS]
     */
    follow(car, timeS = this.#context.currentTime + AHEAD_S) {
        const cue = { ...cueOf(car), time_s: timeS % this.#periodS };
        for (const { loop, gain, pitch } of this.#loops) {
            gain.to(loop.gain * product(loop.gains, cue), timeS);
            pitch.to(product(loop.pitches, cue), timeS);
        }
        if (!this.#before) {
            // Start all loops together and at the right pitch, or the engine's layers would cancel.
            this.#loops.forEach(({ source }) => source.start(timeS));
        }
        const { state } = car;
        const { gear, jumps, hops, impactsMps } = state;
        // A car that has been placed has a new state, whose counters start again.
        const before = this.#before?.state === state ? this.#before : state;
        this.#before = { state, gear, jumps, hops, impactsMps };
        const hitMps = impactsMps - before.impactsMps;
        if (hitMps > LEAST_IMPACT_MPS && timeS > this.#lastImpactS + IMPACT_REST_S) {
            this.#lastImpactS = timeS;
            this.#play("impact", { ...cue, strength_mps: hitMps }, timeS);
        }
        if (jumps > before.jumps) {
            this.#play("landing", { ...cue, strength_mps: Math.abs(state.landingMps) }, timeS);
        }
        if (hops > before.hops) {
            this.#play("jump", cue, timeS);
        }
        if (gear !== before.gear) {
            this.#play("shift", cue, timeS);
        }
    }

    stop() {
        if (this.#before) {
            this.#loops.forEach(({ source }) => source.stop());
        }
        this.output.disconnect();
    }

    /**
     * @param {string} event
     * @param {Api.Cue} cue
     * @param {number} timeS
     */
    #play(event, cue, timeS) {
        for (const each of this.#shots.filter(({ shot }) => shot.on === event)) {
            const buffer = each.takes[each.played++ % each.takes.length];
            const source = new AudioBufferSourceNode(this.#context, { buffer });
            const gain = each.shot.gain * product(each.shot.gains, cue);
            source.connect(new GainNode(this.#context, { gain })).connect(this.output);
            source.start(timeS);
        }
    }
}

/** An audio parameter that is set only when it changes, since most loops are usually silent. */
class Glide {
    #parameter;
    #goal;

    /**
     * @param {AudioParam} parameter
     * @param {number} [from] Without it, the first goal is reached at once.
     */
    constructor(parameter, from) {
        this.#goal = from;
        this.#parameter = parameter;
    }

    /**
     * @param {number} goal
     * @param {number} timeS
     */
    to(goal, timeS) {
        if (this.#goal === undefined) {
            this.#parameter.value = goal;
        } else if (goal !== this.#goal) {
            this.#parameter.setTargetAtTime(goal, timeS, GLIDE_S);
        }
        this.#goal = goal;
    }
}

/**
 * @param {Api.Curve[] | undefined} curves
 * @param {Api.Cue} cue
 */
function product(curves = [], cue) {
    return curves.reduce((factor, curve) => factor * valueOf(curve, cue), 1);
}

/**
 * @param {Api.Curve} curve
 * @param {Api.Cue} cue
 */
function valueOf(curve, cue) {
    if ("points" in curve) {
        const { by, points } = curve;
        return between(
            points.map(([x]) => x),
            cue[by] ?? 0,
            (index) => points[index][1],
        );
    }
    const [x, y] = curve.by.map((name) => cue[name] ?? 0);
    return between(curve.ys, y, (row) =>
        between(curve.xs, x, (column) => curve.values[row][column]),
    );
}

/**
 * Interpolates linearly between values at sorted `places`. It is constant beyond the ends.
 * @param {number[]} places
 * @param {number} place
 * @param {(index: number) => number} valueAt
 */
function between(places, place, valueAt) {
    const next = places.findIndex((each) => each > place);
    if (next <= 0) {
        return valueAt(next < 0 ? places.length - 1 : 0);
    }
    const share = (place - places[next - 1]) / (places[next] - places[next - 1]);
    return valueAt(next - 1) * (1 - share) + valueAt(next) * share;
}

/**
 * @template T
 * @param {string} url
 * @param {(response: Response) => Promise<T>} decode
 */
async function read(url, decode) {
    try {
        const response = await fetch(url);
        if (!response.ok) {
            throw new Error(`the server answers ${response.status}`);
        }
        return await decode(response);
    } catch (error) {
        throw new Error(`${url}: ${error instanceof Error ? error.message : error}`, {
            cause: error,
        });
    }
}

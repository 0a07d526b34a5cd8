// Plays a car's sound with Web Audio: the engine by RPM and load, tires, wind and impacts.

import type { Car } from "./rapier.js";

/** What the curves follow, such as `rpm`, `load` and `slip_mps`. A missing name counts as 0. */
export type Cue = Record<string, number>;

/** Straight lines through points, or across a table. Either is level beyond its ends. */
export type Curve =
    | { by: string; points: [number, number][] }
    | { by: [string, string]; xs: number[]; ys: number[]; values: number[][] };

/** What sound.json holds. A file's gain and its pitch are the products of their curves. */
export interface SoundPack {
    /** The cue's `time_s`, which makes the engine waver, starts again after this long. */
    time_s_period: number;
    loops: { file: string; voice: string; gain: number; gains?: Curve[]; pitches?: Curve[] }[];
    shots: { files: string[]; voice: string; on: string; gain: number; gains?: Curve[] }[];
}

export function cueOf(car: Car): Cue;

export class CarSound {
    /** `folder` holds sound.json and its files. An error names the file that failed. */
    static load(context: BaseAudioContext, folder: string | URL): Promise<CarSound>;

    /** Cars may share `pack` and `buffers`, which has each file by its name. */
    constructor(context: BaseAudioContext, pack: SoundPack, buffers: Map<string, AudioBuffer>);

    /** It is connected to the speakers. Set its gain, or connect it to a panner in their place. */
    readonly output: GainNode;

    /** Call it once in each frame. `timeS` is on the context's clock, by default just ahead. */
    follow(car: Car, timeS?: number): void;

    /** Ends the sound for good. */
    stop(): void;
}

// Plays a car's sound with Web Audio: the engine by RPM and load, tires, wind and impacts.

import type { Car } from "./rapier.js";

/** What the curves follow, such as `rpm`, `load` and `slip_mps`. A missing name counts as 0. */
export type Cue = Record<string, number>;

/** A list of points or a table, interpolated linearly. It is constant beyond its ends. */
export type Curve =
    | { by: string; points: [number, number][] }
    | { by: [string, string]; xs: number[]; ys: number[]; values: number[][] };

/** What sound.json holds. A file's gain and its pitch are the products of their curves. */
export interface SoundPack {
    /** The cue's `time_s` makes the engine's sound vary. It wraps around after this long. */
    time_s_period: number;
    loops: { file: string; voice: string; gain: number; gains?: Curve[]; pitches?: Curve[] }[];
    shots: { files: string[]; voice: string; on: string; gain: number; gains?: Curve[] }[];
}

export function cueOf(car: Car): Cue;

export class CarSound {
    /** `folder` holds sound.json and its files. An error names the file that failed. */
    static load(context: BaseAudioContext, folder: string | URL): Promise<CarSound>;

    /** Cars may share `pack` and `buffers`. `buffers` holds each decoded file by name. */
    constructor(context: BaseAudioContext, pack: SoundPack, buffers: Map<string, AudioBuffer>);

    /** Connected to the speakers. You can set its gain, or connect it to a panner instead. */
    readonly output: GainNode;

    /** Call it once a frame. `timeS` is on the context's clock. The default is just after now. */
    follow(car: Car, timeS?: number): void;

    /** Stops the sound. It cannot be started again. */
    stop(): void;
}

// Starts the sound at the first key or click, which is when a browser allows it.

import { CarSound } from "../carsim/sound.js";

/** @import { Car } from "../carsim/rapier.js" */

export class Speakers {
    #isOn = true;
    #context = new AudioContext();
    /** @type {CarSound | undefined} */
    #sound;

    /** @param {(error: unknown) => void} onError */
    constructor(onError) {
        CarSound.load(this.#context, "sound/").then((sound) => (this.#sound = sound), onError);
        for (const event of ["keydown", "pointerdown", "gamepadconnected", "visibilitychange"]) {
            addEventListener(event, () => this.#playOrRest());
        }
    }

    /** Returns whether the sound is on now. */
    toggle() {
        this.#isOn = !this.#isOn;
        this.#playOrRest();
        return this.#isOn;
    }

    /** @param {Car} car */
    follow(car) {
        if (this.#context.state === "running") {
            this.#sound?.follow(car);
        }
    }

    #playOrRest() {
        if (this.#isOn && !document.hidden) {
            this.#context.resume();
        } else {
            this.#context.suspend();
        }
    }
}

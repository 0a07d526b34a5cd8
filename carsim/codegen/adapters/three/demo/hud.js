// The speedometer, the help and messages. All that it shows is set as text, never as HTML.

/** @import { Tune } from "../carsim/core.js" */
/** @import { Car } from "../carsim/rapier.js" */

const NOTICE_MS = 2500;
/** The help is hidden once the car has driven this far. */
const HELP_FOR_M = 60;

export class Hud {
    #noticeTimer = 0;
    #hasDriven = false;

    /** @param {Car} car */
    showCar({ state, rig }) {
        setText("speed", String(Math.round(3.6 * state.speedMps)));
        setText("gear", state.gear < 0 ? "R" : String(state.gear));
        setArc("revs", state.rpm / rig.model.tune.drivetrain.redlineRpm);
        setArc("boost", state.boostLeft);
        part("revs").classList.toggle("drifting", state.drifting || state.driftSide !== 0);
        if (!this.#hasDriven && state.distanceM > HELP_FOR_M) {
            this.#hasDriven = part("help").hidden = true;
            this.tell("H shows the keys");
        }
    }

    /** @param {Tune} tune */
    showTune(tune) {
        part("help-boost").hidden = !tune.boost.strengthMps2;
        part("help-jump").hidden = !tune.jump.speedMps;
    }

    toggleHelp() {
        part("help").hidden = !part("help").hidden;
    }

    /** @param {string} text */
    tell(text) {
        const { classList } = part("notice");
        setText("notice", text);
        classList.add("shown");
        clearTimeout(this.#noticeTimer);
        this.#noticeTimer = window.setTimeout(() => classList.remove("shown"), NOTICE_MS);
    }

    /**
     * Runs an action. Shows its error if it fails, and clears the error if it succeeds.
     * @param {string} outcome
     * @param {() => void} action
     */
    reporting(outcome, action) {
        try {
            action();
            part("error").hidden = true;
        } catch (error) {
            this.showError(outcome, error);
        }
    }

    /**
     * @param {string} outcome
     * @param {unknown} error
     */
    showError(outcome, error) {
        console.error(error);
        setText("error", `${outcome}\n${error instanceof Error ? error.message : error}`);
        part("error").hidden = false;
        part("notice").classList.remove("shown");
    }
}

/** @param {string} id */
function part(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
    if (part(id).textContent !== text) {
        part(id).textContent = text;
    }
}

/**
 * @param {string} id
 * @param {number} share Of the dial's three quarters of a turn.
 */
function setArc(id, share) {
    part(id).setAttribute("stroke-dasharray", `${(3 * Math.min(share, 1)).toFixed(2)} 4`);
}

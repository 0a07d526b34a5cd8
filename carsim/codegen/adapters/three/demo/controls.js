// Turns the keyboard and gamepads into the car's controls, with carsim's default bindings.

/** @import { State } from "../carsim/core.js" */

const KEYS = {
    throttle: ["KeyW", "ArrowUp"],
    brake: ["KeyS", "ArrowDown"],
    left: ["KeyA", "ArrowLeft"],
    right: ["KeyD", "ArrowRight"],
    handbrake: ["Space"],
    boost: ["ShiftLeft", "ShiftRight"],
    jump: ["KeyQ", "Semicolon"],
    noseDown: ["KeyI"],
    noseUp: ["KeyK"],
    rollLeft: ["KeyJ"],
    rollRight: ["KeyL"],
    yawLeft: ["KeyU"],
    yawRight: ["KeyO"],
    restart: ["KeyR"],
    recover: ["KeyF"],
    nextSpawn: ["KeyN"],
    mute: ["KeyM"],
    help: ["KeyH"],
};

/** @typedef {keyof typeof KEYS} Action */

/** @type {Partial<Record<Action, (pad: Gamepad) => number>>} In the standard mapping. */
const GAMEPAD = {
    throttle: button(7),
    brake: button(6),
    left: stick(0, -1),
    right: stick(0, 1),
    handbrake: button(0),
    boost: stick(1, -1),
    jump: stick(1, 1),
    noseDown: stick(3, -1),
    noseUp: stick(3, 1),
    rollLeft: stick(2, -1),
    rollRight: stick(2, 1),
    yawLeft: button(4),
    yawRight: button(5),
    restart: button(3),
    recover: button(1),
    nextSpawn: button(15),
};

const ACTIONS = /** @type {Action[]} */ (Object.keys(KEYS));
const DEAD_ZONE = 0.12;
const PRESSED = 0.5;
/** For the keys: from the centre to full lock, and back. */
const STEER_IN_S = 0.16;
const STEER_OUT_S = 0.08;
const STANDSTILL_MPS = 0.6;
/**
 * After braking to a stop, the player has this long to release the brake before the car reverses.
 */
const REVERSE_DELAY_S = 0.25;
/** Driving keys pressed this soon after take-off don't rotate the car in the air. */
const AIR_GRACE_S = 0.25;

export class Controls {
    #commands;
    /** @type {Set<string>} */
    #held = new Set();
    /** @type {Set<string>} Since the last step, so that a tap between two frames counts. */
    #tapped = new Set();
    /** @type {Partial<Record<Action, number>>} */
    #padLevels = {};
    /** @type {Set<Action>} Pressed in this flight. Driving controls then turn the car too. */
    #pressedInAir = new Set();
    #keySteer = 0;
    #stoppedS = Infinity;

    /** @param {Partial<Record<Action, () => void>>} commands What a press of each does. */
    constructor(commands) {
        this.#commands = commands;
        addEventListener("keydown", (event) => this.#keyDown(event));
        addEventListener("keyup", (event) => this.#held.delete(event.code));
        addEventListener("blur", () => this.#held.clear());
    }

    /** Call it once in each frame. */
    pollGamepads() {
        // A page that is not served securely has no gamepads.
        const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
        for (const action of ACTIONS) {
            const level = Math.max(0, ...pads.map((pad) => GAMEPAD[action]?.(pad) ?? 0));
            if (level > 0 && !this.#padLevels[action]) {
                this.#press(action);
            }
            this.#padLevels[action] = level;
        }
    }

    /**
     * The controls for one step.
     *
     * @param {State} car
     * @param {number} dt
     */
    next(car, dt) {
        if (car.airS < AIR_GRACE_S) {
            this.#pressedInAir.clear();
        }
        this.#smoothKeySteer(this.#key("right") - this.#key("left"), dt);
        const padSteer = (this.#padLevels.right ?? 0) - (this.#padLevels.left ?? 0);
        const controls = {
            ...this.#pedals(car, dt),
            handbrake: this.#level("handbrake"),
            steer: Math.abs(padSteer) > Math.abs(this.#keySteer) ? padSteer : this.#keySteer,
            airRoll: this.#level("rollRight") - this.#level("rollLeft"),
            airPitch: this.#turn("noseDown", "throttle") - this.#turn("noseUp", "brake"),
            airYaw: this.#turn("yawLeft", "left") - this.#turn("yawRight", "right"),
            boost: this.#level("boost") >= PRESSED,
            jump: this.#level("jump") >= PRESSED,
        };
        this.#tapped.clear();
        return controls;
    }

    /** @param {KeyboardEvent} event */
    #keyDown(event) {
        const action = ACTIONS.find((each) => KEYS[each].includes(event.code));
        if (!action || event.ctrlKey || event.metaKey || event.altKey) {
            return;
        }
        event.preventDefault();
        this.#held.add(event.code);
        if (!event.repeat) {
            this.#tapped.add(event.code);
            this.#press(action);
        }
    }

    /** @param {Action} action */
    #press(action) {
        this.#pressedInAir.add(action);
        this.#commands[action]?.();
    }

    /** @param {Action} action */
    #key(action) {
        return Number(KEYS[action].some((code) => this.#held.has(code) || this.#tapped.has(code)));
    }

    /** @param {Action} action */
    #level(action) {
        return Math.max(this.#key(action), this.#padLevels[action] ?? 0);
    }

    /**
     * @param {Action} inAir
     * @param {Action} driving
     */
    #turn(inAir, driving) {
        return Math.max(
            this.#level(inAir),
            this.#pressedInAir.has(driving) ? this.#level(driving) : 0,
        );
    }

    /**
     * @param {number} wanted
     * @param {number} dt
     */
    #smoothKeySteer(wanted, dt) {
        const steer = this.#keySteer;
        const isReturning = steer * (wanted - steer) < 0;
        const goal = isReturning && steer * wanted < 0 ? 0 : wanted;
        const most = dt / (isReturning ? STEER_OUT_S : STEER_IN_S);
        this.#keySteer += Math.min(Math.max(goal - steer, -most), most);
    }

    /**
     * Holding the brake at a standstill makes the car reverse. In reverse, the throttle brakes.
     * @param {State} car
     * @param {number} dt
     */
    #pedals(car, dt) {
        const [go, stop] = [this.#level("throttle"), this.#level("brake")];
        const isStill = car.grounded > 0 && car.speedMps < STANDSTILL_MPS;
        const isBacking = car.grounded > 0 && !isStill && car.forwardMps < -0.8 * car.speedMps;
        if (car.forwardMps > 2 * STANDSTILL_MPS) {
            this.#stoppedS = 0;
        } else if (isStill || isBacking) {
            this.#stoppedS += stop ? dt : Infinity;
        }
        if (stop && !go && this.#stoppedS >= REVERSE_DELAY_S) {
            return { throttle: -stop, brake: 0 };
        }
        return isBacking
            ? { throttle: 0, brake: Math.max(go, stop) }
            : { throttle: go, brake: stop };
    }
}

/** @param {number} index */
function button(index) {
    return (/** @type {Gamepad} */ pad) => pad.buttons[index]?.value ?? 0;
}

/**
 * @param {number} axis
 * @param {number} way
 */
function stick(axis, way) {
    return (/** @type {Gamepad} */ pad) =>
        Math.max(way * (pad.axes[axis] ?? 0) - DEAD_ZONE, 0) / (1 - DEAD_ZONE);
}

// The page: it loads the car and the gym, and then steps and draws them in each frame.

import { Controls } from "./controls.js";
import { Game } from "./game.js";
import { Hud } from "./hud.js";
import { Speakers } from "./speakers.js";
import { readTune, watchTune } from "./tune.js";

const hud = new Hud();

async function start() {
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("view"));
    const game = await Game.load(canvas);
    /** @param {string} text */
    const retune = (text) => {
        game.car.setTune(JSON.parse(text));
        hud.showTune(game.car.rig.model.tune);
    };
    const tuneText = await readTune();
    hud.reporting("tune.json was not loaded, so this is the default car.", () => retune(tuneText));
    game.restart();
    watchTune(tuneText, (text) =>
        hud.reporting("tune.json was not loaded. The car keeps its tune.", () => {
            retune(text);
            hud.tell("New tune");
        }),
    );

    const speakers = new Speakers((error) => hud.showError("There is no sound.", error));
    const controls = new Controls({
        restart: () => game.restart(),
        recover: () => game.recover(),
        nextSpawn: () => hud.tell(game.nextSpawn()),
        mute: () => hud.tell(speakers.toggle() ? "Sound on" : "Sound off"),
        help: () => hud.toggleHelp(),
    });
    document.title = `${game.gym.facts.name} · carsim`;
    hud.tell("Hold W to drive");
    hud.toggleHelp();

    let beforeMs = performance.now();
    const frame = () => {
        const nowMs = performance.now();
        controls.pollGamepads();
        game.advance((nowMs - beforeMs) / 1000, (car, dt) => controls.next(car.state, dt));
        game.draw();
        hud.showCar(game.car);
        speakers.follow(game.car);
        beforeMs = nowMs;
        requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
    Object.assign(window, { game }); // to look at in the console: game.car.state
}

addEventListener("error", (event) => hud.showError("The demo has stopped.", event.error));
start().catch((error) => hud.showError("The demo cannot start.", error));

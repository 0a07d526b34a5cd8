// Plays the demo as a user would, and reports what the page showed. Its time is the car's own,
// since a machine without a GPU draws few frames.

import { readFileSync, writeFileSync } from "node:fs";
import { given, withPage } from "./browser.js";

const [address, plan, pictures, tuneFile] = given();

/** Chromium has no way to plug in a gamepad, so the page is given one that `window.pad` sets. */
function plugInGamepad() {
    window.pad = { axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ value: 0 })) };
    navigator.getGamepads = () => [null, window.pad];
}

/** Keeps the loudest sample that the page has sent to the speakers. */
function listen() {
    const { connect } = AudioNode.prototype;
    window.loudest = 0;
    AudioNode.prototype.connect = function (to, ...rest) {
        if (to instanceof AudioDestinationNode) {
            const [ear, samples] = [
                connect.call(this, new AnalyserNode(this.context)),
                new Float32Array(2048),
            ];
            setInterval(() => {
                ear.getFloatTimeDomainData(samples);
                window.loudest = Math.max(window.loudest, ...samples);
            }, 100);
        }
        return connect.call(this, to, ...rest);
    };
}

function user(page) {
    const until = (condition, argument) =>
        page.waitForFunction(condition, argument, { polling: 50 });
    const look = () =>
        page.evaluate(() => {
            const { state, body, rig } = window.game.car;
            const { camera } = window.game.stage;
            const text = (id) =>
                document.getElementById(id).hidden ? "" : document.getElementById(id).textContent;
            return {
                ...body.translation(),
                speedMps: state.speedMps,
                onScreen: window.game.model.root.position.clone().project(camera).toArray(),
                massKg: rig.model.tune.body.massKg,
                shown: Object.fromEntries(
                    ["speed", "gear", "notice", "error"].map((id) => [id, text(id)]),
                ),
                title: document.title,
                isMarkedUp: Boolean(document.querySelector("#notice *, #error *")),
                loudest: window.loudest,
            };
        });
    return { until, look, picture: (name) => page.screenshot({ path: `${pictures}/${name}.png` }) };
}

const PLANS = {
    async keys(page, { until, look, picture }) {
        const seen = { start: await look() };
        await page.keyboard.down("w");
        await until(() => window.game.car.state.jumps > 0);
        seen.landed = await look();
        await picture("landed");
        await page.keyboard.down("a");
        await page.keyboard.down("Space");
        await until(() => window.game.car.state.drifting);
        await page.keyboard.up("Space");
        await until(() => window.game.car.body.translation().x > 8);
        await picture("drift");
        await Promise.all(["w", "a"].map((key) => page.keyboard.up(key)));
        await page.keyboard.press("r");
        seen.restarted = await look();
        await page.keyboard.down("ArrowDown");
        await until(() => window.game.car.body.translation().z < -2);
        seen.reversed = await look();
        await page.keyboard.up("ArrowDown");
        await page.keyboard.press("n");
        seen.nextSpawn = await look();
        return seen;
    },

    async gamepad(page, { until, look }) {
        await page.evaluate(() => {
            window.pad.buttons[7].value = 0.5;
            window.pad.axes[0] = 0.56;
        });
        await until(() => window.game.car.body.translation().x < -1);
        const controls = await page.evaluate(() => ({ ...window.game.car.rig.inputs }));
        await page.evaluate(() => {
            window.pad.buttons[7].value = 0;
            window.pad.buttons[3].value = 1;
        });
        await until(() => window.game.car.state.speedMps < 0.05);
        return { controls, restarted: await look() };
    },

    async tunes(page, { until, look, picture }) {
        const good = readFileSync(tuneFile, "utf8");
        const seen = {};
        const hasError = (words) =>
            document.querySelector("#error:not([hidden])")?.textContent.includes(words);
        writeFileSync(tuneFile, '\uFEFF{\r\n"body.mass_kg": 3000}');
        await until(() => window.game.car.body.mass() > 2999);
        for (const [name, text, words] of [
            ["unknown", '{"<img src=x>": 1}', "img"],
            ["bad", '{"grip.sliding": -4}', "grip.sliding"],
            ["broken", '{"body.mass_kg": ', "JSON"],
        ]) {
            writeFileSync(tuneFile, text);
            await until(hasError, words);
            seen[name] = await look();
        }
        await picture("error");
        writeFileSync(tuneFile, good);
        await until(() => document.getElementById("error").hidden);
        return { ...seen, mended: await look() };
    },

    async throttle(page, { until, look }) {
        await page.keyboard.down("w");
        await until(() => window.game.car.state.speedMps > 10);
        return look();
    },
};

await withPage({ width: 640, height: 360 }, async (page) => {
    const asked = [];
    page.on("request", (request) => asked.push(request.url()));
    await page.addInitScript(plugInGamepad);
    await page.addInitScript(listen);
    await page.goto(address);
    await user(page).until(() => window.game || !document.getElementById("error").hidden);
    const seen = { error: await page.textContent("#error") };
    for (const name of seen.error ? [] : plan) {
        seen[name] = await PLANS[name](page, user(page));
    }
    return { ...seen, asked };
});

// Drives a lap in Chromium, and saves what Web Audio renders of it as 32-bit stereo.

import { writeFileSync } from "node:fs";
import { given, withPage } from "./browser.js";

const [address, script, seconds, path] = given();

async function render([script, seconds]) {
    const { Car } = await import("/carsim/rapier.js");
    const { CarSound } = await import("/carsim/sound.js");
    const RAPIER = (await import("/rapier.mjs")).default;
    await RAPIER.init();
    const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    world.createCollider(RAPIER.ColliderDesc.cuboid(900, 1, 900).setTranslation(0, -1, 0));
    const car = new Car(RAPIER, world, await (await fetch("/tune.json")).json());
    const context = new OfflineAudioContext(2, seconds * 48000, 48000);
    const sound = await CarSound.load(context, "/public/sound");
    for (let frame = 0; frame < seconds * 60; frame++) {
        // As in a page: each frame meets the sound at the time that it has reached.
        context.suspend(frame / 60).then(() => {
            car.step(script.findLast(([fromS]) => Math.round(fromS * 60) <= frame)[1]);
            world.step();
            sound.follow(car);
            context.resume();
        });
    }
    const buffer = await context.startRendering();
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([buffer.getChannelData(0), buffer.getChannelData(1)]));
    await new Promise((resolve) => (reader.onload = resolve));
    return reader.result.split(",")[1];
}

await withPage({ width: 100, height: 100 }, async (page) => {
    await page.goto(`${address}blank.html`);
    writeFileSync(path, Buffer.from(await page.evaluate(render, [script, seconds]), "base64"));
});

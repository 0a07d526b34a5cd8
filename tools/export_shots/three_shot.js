// Drives the demo flat out for a time, and takes a picture without the HUD.

import { given, withPage } from "./browser.js";

const [address, framing, [width, height], path] = given();

function pose({ atS, eye, aim, fovDeg }) {
    const { car, model, stage } = window.game;
    const [advance, draw] = [window.game.advance, window.game.draw].map((f) => f.bind(window.game));
    window.game.advance = window.game.draw = () => {};
    window.game.restart();
    for (let tick = 0; tick < Math.round(atS * 120); tick++) {
        advance(1 / 120, () => ({ throttle: 1 }));
    }
    const centre = model.root.position;
    const ahead = centre.clone().copy(car.body.linvel()).setY(0).normalize();
    const left = centre.clone().set(ahead.z, 0, -ahead.x);
    const at = ([x, y, z]) =>
        centre
            .clone()
            .setY(centre.y + z)
            .addScaledVector(ahead, x)
            .addScaledVector(left, y);
    stage.camera.position.copy(at(eye));
    stage.camera.up.set(0, 1, 0);
    stage.camera.lookAt(at(aim));
    stage.camera.fov = fovDeg;
    stage.resolution = 1;
    draw();
}

await withPage({ width, height }, async (page) => {
    await page.goto(address);
    await page.waitForFunction(() => window.game);
    await page.addStyleTag({ content: "#view ~ * { display: none }" });
    await page.evaluate(pose, framing);
    await page.screenshot({ path });
});

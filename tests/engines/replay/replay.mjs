// For each line of cases.txt: a tune if it begins with {, or else a row to replay and print.

import { readFileSync } from "node:fs";
import * as core from "./core.mjs";

const rig = new core.Rig();
core.BUILT_IN_SURFACES.forEach((s, index) => {
    core.setSurface(rig, index, s.like, s.grip, s.traction, s.rolling, s.boost);
});
for (const line of readFileSync("cases.txt", "utf8").trim().split("\n")) {
    if (line.startsWith("{")) {
        try {
            core.loadTune(rig, JSON.parse(line));
        } catch (error) {
            console.log(`refused: ${error.message}`);
        }
    } else {
        const row = line.split(" ").map(Number);
        core.replay(rig, row);
        console.log(`row ${row.join(" ")}`);
    }
}

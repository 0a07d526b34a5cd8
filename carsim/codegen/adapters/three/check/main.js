// `npm run check [RATE ...]`: whether the car drives in Rapier as it did in carsim.

import { readFileSync, readdirSync } from "node:fs";
import RAPIER from "@dimforge/rapier3d-compat";
import { driveTrace, parseTrace } from "./traces.js";

const TRACES = new URL("../traces/", import.meta.url);
const USUAL_RATES_HZ = [50, 60, 120];

/** @param {string} name */
function read(name) {
    return new TextDecoder().decode(readFileSync(new URL(name, TRACES)));
}

/**
 * Prints a line for each drive, and returns how many figures were out of tolerance.
 * @param {number[]} ratesHz
 */
function check(ratesHz) {
    const names = readdirSync(TRACES).filter((name) => name.endsWith(".txt"));
    if (!names.length) {
        throw new Error("traces/ has no trace. Export the car again.");
    }
    const tune = JSON.parse(read("tune.json"));
    let misses = 0;
    for (const name of names) {
        const trace = parseTrace(read(name));
        for (const rateHz of ratesHz) {
            const measured = driveTrace(RAPIER, tune, trace, rateHz);
            const missed = trace.figures.filter(
                ({ name, value, tolerance }) => !(Math.abs(measured[name] - value) <= tolerance),
            );
            const said = (missed.length ? missed : trace.figures).map(
                ({ name, value, tolerance }) =>
                    `${name} ${measured[name]?.toFixed(2)} (${value.toFixed(2)} ± ${tolerance.toFixed(2)})`,
            );
            const drive = `${name.slice(0, -4).padEnd(8)}${String(rateHz).padStart(4)} Hz`;
            console.log(`${missed.length ? "FAIL" : "ok  "} ${drive}  ${said.join(", ")}`);
            misses += missed.length;
        }
    }
    return misses;
}

try {
    const ratesHz = process.argv.slice(2).map(Number);
    if (!ratesHz.every((rateHz) => rateHz >= 10 && rateHz <= 10000)) {
        throw new Error("Give rates from 10 to 10000 Hz, as in: npm run check 60");
    }
    await RAPIER.init();
    const misses = check(ratesHz.length ? ratesHz : USUAL_RATES_HZ);
    console.log(
        misses ? `Figures that differ from carsim's: ${misses}.` : "It drives as in carsim.",
    );
    process.exitCode = misses ? 1 : 0;
} catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 2;
}

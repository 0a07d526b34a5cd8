// Reads tune.json, and again whenever it changes: move a slider in carsim, and feel it here.

import { fetched } from "./files.js";

const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
const EVERY_MS = IS_LOCAL ? 200 : 10000;

export function readTune() {
    return fetched("tune.json", (response) => response.text());
}

/**
 * @param {string} text What it holds now.
 * @param {(text: string) => void} onChange
 */
export async function watchTune(text, onChange) {
    for (;;) {
        await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
        // Ignore errors: an editor may remove the file for a moment, or the server may have
        // stopped.
        const latest = await readTune().catch(() => text);
        if (latest !== text) {
            text = latest;
            onChange(text);
        }
    }
}

import { readFileSync } from "node:fs";

/** The built page also loads tune.json, so to change the tune you upload only that file. */
const copyTune = {
    name: "copy-tune",
    /** @this {{ emitFile(file: object): string }} */
    generateBundle() {
        const source = readFileSync(new URL("tune.json", import.meta.url));
        this.emitFile({ type: "asset", fileName: "tune.json", source });
    },
};

export default {
    appType: "mpa",
    base: "./", // so that it works in any folder of a site
    build: { chunkSizeWarningLimit: 8000, target: "es2022" },
    plugins: [copyTune],
};

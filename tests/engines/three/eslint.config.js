import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        rules: {
            curly: "error",
            eqeqeq: "error",
            "no-var": "error",
            "prefer-const": "error",
            "no-restricted-properties": ["error", { property: "innerHTML" }],
        },
    },
    // The core and the adapter get no globals, so they run anywhere.
    { files: ["demo/**", "carsim/sound.js"], languageOptions: { globals: globals.browser } },
    { files: ["check/**", "*.js"], languageOptions: { globals: globals.node } },
];

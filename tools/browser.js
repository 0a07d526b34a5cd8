// Opens a page in Chromium, which CHROMIUM names. It draws in software, and uses no network.

import { chromium } from "playwright-core";

const FLAGS = [
    ...["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--mute-audio"],
    ...["--disable-quic", "--no-first-run", "--disable-sync"],
    ...["--disable-background-networking", "--disable-component-update"],
];

/** Prints what `use` returns as JSON, with the errors that the page logged. */
export async function withPage(viewport, use) {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS });
    try {
        const page = await browser.newPage({ viewport });
        const logged = [];
        page.setDefaultTimeout(180_000);
        page.on("pageerror", (error) => logged.push(String(error)));
        page.on("console", (message) => message.type() === "error" && logged.push(message.text()));
        console.log(JSON.stringify({ ...(await use(page)), logged }));
    } finally {
        await browser.close();
    }
}

/** The arguments that node_project.py gave. */
export function given() {
    return process.argv.slice(2).map((text) => JSON.parse(text));
}

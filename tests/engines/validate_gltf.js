// Prints, as JSON, the errors and warnings that Khronos's validator finds in each file.

import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const WARNING = 1;

const found = {};
for (const path of JSON.parse(process.argv[2])) {
    const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)));
    found[path] = issues.messages.filter((message) => message.severity <= WARNING);
}
console.log(JSON.stringify(found));

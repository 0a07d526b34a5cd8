// Prints, as JSON, what Khronos's validator finds in each file: errors and warnings.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const found = {};
for (const path of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  found[path] = issues.messages.filter((message) => message.severity <= 1);
}
console.log(JSON.stringify(found));

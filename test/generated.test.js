import { readFileSync } from "node:fs";
import t from "tap";
import { generated } from "../scripts/generated.js";

for (const [path, text] of Object.entries(generated())) {
  t.equal(readFileSync(path, "utf8"), text, `${path} is current (npm run generate)`);
}

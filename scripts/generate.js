import { writeFileSync } from "node:fs";
import { generated } from "./generated.js";

for (const [path, text] of Object.entries(generated())) writeFileSync(path, text);

import { slow } from "./files.js";

console.log(slow.map((name) => `test/${name}`).join("\n"));

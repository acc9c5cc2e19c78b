import { load, quick } from "./files.js";

await load(quick.filter((_, i) => i % 2 === 1));

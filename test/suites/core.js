import { core, load } from "./files.js";

await load(core);

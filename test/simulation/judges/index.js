import { cap } from "./cap.js";
import { holder } from "./holder.js";
import { merge } from "./merge.js";
import { pace } from "./pace.js";
import { progress } from "./progress.js";
import { safety } from "./safety.js";
import { text } from "./text.js";
import { told } from "./told.js";

/** One for each promise. A judge sees GitHub, and what agents and people were handed; it never reads a lease. */
export const JUDGES = { holder, cap, pace, merge, safety, progress, told, text };

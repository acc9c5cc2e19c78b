import { setTimeout } from "node:timers/promises";
import type { Clock } from "../shell/ports/clock.ts";

/** The machine's own clock. */
export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, signal) =>
    setTimeout(Math.max(0, ms), undefined, { signal }).catch(() => signal?.throwIfAborted()),
};

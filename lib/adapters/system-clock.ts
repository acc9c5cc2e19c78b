import { setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Clock } from "../shell/ports/clock.ts";

/** The machine's own clock. */
export const systemClock: Clock = {
  now: () => Date.now(),
  sleep(ms, signal) {
    // Many waits share one signal, and Node would print a warning at the eleventh.
    if (signal) setMaxListeners(Number.POSITIVE_INFINITY, signal);
    return setTimeout(Math.max(0, ms), undefined, { signal }).catch(() => signal?.throwIfAborted());
  },
};

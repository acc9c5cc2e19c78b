import { setMaxListeners } from "node:events";
import { setImmediate as settle } from "node:timers/promises";
import type { Clock } from "../shell/ports/clock.ts";

/** A Clock that moves only when told to, so an hour of waiting takes no real time. */
export interface ManualClock extends Clock {
  /** Moves time on by `ms`, waking each sleeper at its own moment. */
  advance(ms: number): Promise<void>;
  /** Jumps from sleeper to sleeper until `work` settles, and settles as it does. */
  run<T>(work: Promise<T>): Promise<T>;
}

interface Sleeper {
  readonly at: number;
  readonly wake: () => void;
}

/**
 * Creates a {@link ManualClock}. Sleepers due at the same moment wake in the order they lay down.
 *
 * @param start Unix milliseconds; the default is the start of 2030.
 */
export function createManualClock(start: number = Date.UTC(2030, 0, 1)): ManualClock {
  let now = start;
  const sleepers: Sleeper[] = [];

  async function wakeNext(limit: number): Promise<boolean> {
    const [next] = sleepers;
    if (!next || next.at > limit) return false;
    sleepers.shift();
    now = Math.max(now, next.at);
    next.wake();
    await settle();
    return true;
  }

  return {
    now: () => now,

    sleep: (ms, signal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const abort = () => {
          sleepers.splice(sleepers.indexOf(sleeper), 1);
          reject(signal?.reason);
        };
        const wake = () => {
          signal?.removeEventListener("abort", abort);
          resolve();
        };
        const sleeper = { at: now + Math.max(0, ms), wake };
        sleepers.splice(sleepers.findLastIndex(({ at }) => at <= sleeper.at) + 1, 0, sleeper);
        if (signal) setMaxListeners(Number.POSITIVE_INFINITY, signal);
        signal?.addEventListener("abort", abort, { once: true });
      }),

    async advance(ms) {
      const end = now + ms;
      await settle();
      while (await wakeNext(end));
      now = Math.max(now, end);
    },

    async run(work) {
      let running = true;
      const stop = () => {
        running = false;
      };
      work.then(stop, stop);
      await settle();
      while (running) if (!(await wakeNext(Number.POSITIVE_INFINITY))) await settle();
      return work;
    },
  };
}

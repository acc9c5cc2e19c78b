import { isLive } from "../../core/claims/board.ts";
import type { Skipped } from "../../core/tickets/frontier.ts";
import type { Context } from "../context.ts";

const POLL_MS = { first: 2000, most: 60_000 };
/** A new link, or a blocker that closes elsewhere, changes nothing that a cheap read shows. */
const FULL_READ_MS = 300_000;

/** Waits, cheaply, for a reason to read the Frontier again. */
export interface Watch {
  /** Notes how things stand. Call it before reading, so that no change falls between the two. */
  mark(): Promise<void>;
  /** Resolves once something has changed since the mark, or one of `skipped` has waited its time. */
  change(skipped: readonly Skipped[], signal?: AbortSignal): Promise<void>;
}

/** Creates a {@link Watch}, which polls the board and the latest activity, ever more slowly while both stand still. */
export function createWatch(context: Context): Watch {
  const { clock, platform } = context;
  let marked = "";

  async function pulse(): Promise<string> {
    const [{ state, now }, activity] = await Promise.all([
      context.board().read(),
      platform.activity(context.repo()),
    ]);
    return JSON.stringify([
      activity,
      state.entries.map(({ lease }) => [lease?.id, lease?.phase, isLive(lease, now)]),
      state.handovers,
    ]);
  }

  return {
    async mark() {
      marked = await pulse();
    },

    async change(skipped, signal = context.signal) {
      const waits = skipped.flatMap(({ until }) => (until ? [Date.parse(until) - platform.now()] : []));
      const end =
        clock.now() +
        waits.reduce((least, wait) => Math.min(least, Math.max(wait, POLL_MS.first)), FULL_READ_MS);
      for (let pause = POLL_MS.first; ; pause = Math.min(pause * 1.5, POLL_MS.most)) {
        await clock.sleep(Math.min(pause, end - clock.now()), signal);
        if (clock.now() >= end || (await pulse()) !== marked) return;
      }
    },
  };
}

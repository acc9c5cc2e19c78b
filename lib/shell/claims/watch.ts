import { isLive } from "../../core/claims/board.ts";
import type { Skipped } from "../../core/tickets/frontier.ts";
import type { Context } from "../context.ts";
import { NO_SURVEY, type Survey, sizeOf } from "../tickets/frontier.ts";

const POLL_MS = { first: 2000, most: 60_000 };
/** A new link, or a blocker that closes elsewhere, changes nothing that a cheap read shows. */
const FULL_READ_MS = 300_000;
/** A large Frontier costs more to read, so it is read less often: a waiter spends at most about 1,000 points an hour. */
const REST_PER_CANDIDATE_MS = 150;

/** How long after reading a Frontier it should not be read again just in case. */
export const restMs = (survey: Survey): number => sizeOf(survey) * REST_PER_CANDIDATE_MS;

/** Waits, cheaply, for a reason to read the Frontier again. */
export interface Watch {
  /** Notes how things stand. Call it before reading, so that no change falls between the two. */
  mark(): Promise<void>;
  /** Resolves once something has changed since the mark, or a Ticket of the `last` reading has waited its time. */
  change(last?: Survey, signal?: AbortSignal): Promise<void>;
}

/** Creates a {@link Watch}, which polls the board and the latest activity, ever more slowly while both stand still. */
export function createWatch(context: Context): Watch {
  const { clock, platform } = context;
  let marked = "";

  async function pulse(): Promise<string> {
    const [{ state, now }, activity] = await Promise.all([
      context.board().read(),
      platform.activity(context, context.repo()),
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

    async change(last = NO_SURVEY, signal = context.signal) {
      const first = Math.max(POLL_MS.first, restMs(last));
      const end =
        clock.now() +
        Math.max(first, Math.min(nextDueMs(last.skipped, platform.now()) ?? FULL_READ_MS, FULL_READ_MS));
      for (let pause = first; ; pause = Math.min(pause * 1.5, POLL_MS.most)) {
        await clock.sleep(Math.min(pause, end - clock.now()), signal);
        if (clock.now() >= end || (await pulse()) !== marked) return;
      }
    },
  };
}

/** How long until the first of `skipped` has waited its time, if any is waiting for that. */
export function nextDueMs(skipped: readonly Skipped[], now: number): number | undefined {
  const times = skipped.flatMap(({ until }) => (until ? [Date.parse(until) - now] : []));
  return times.length > 0 ? times.reduce((least, time) => Math.min(least, time)) : undefined;
}

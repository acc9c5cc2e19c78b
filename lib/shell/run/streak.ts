import { entryOf, put } from "../../core/claims/board.ts";
import { isStreak } from "../../core/run/schedule.ts";
import type { Leased } from "../claims/moves.ts";
import type { Context } from "../context.ts";

/** The failures since a Run's last success. */
export interface Streak {
  /** Whether they have stopped the Run. */
  readonly tripped: boolean;
  /**
   * Notes a failure, and says whether it counts. A Ticket's last attempt waits for the answer, since a
   * Hand-off cannot be taken back; any other counts at once, and is refunded if the Run is to blame.
   */
  fail(entry: Leased): boolean | Promise<boolean>;
  /** Lets those in doubt count. After a `success` the streak starts again. */
  settle(success: boolean): void;
  /** Takes back the attempts that were counted before the streak tripped. */
  refund(): Promise<void>;
}

/** Creates the {@link Streak} of one Run. */
export function createStreak(context: Context): Streak {
  let failures: Leased[] = [];
  let waiting: ((counts: boolean) => void)[] = [];
  let tripped = false;

  function answer(counts: boolean): void {
    for (const resolve of waiting) resolve(counts);
    waiting = [];
  }

  return {
    get tripped() {
      return tripped;
    },

    fail(entry) {
      if (!tripped) failures.push(entry);
      tripped ||= isStreak(failures.map(({ number }) => number));
      if (tripped) answer(false);
      const last = entry.attempts + 1 >= context.config.claims.attempts;
      return !tripped && (!last || new Promise<boolean>((resolve) => waiting.push(resolve)));
    },

    settle(success) {
      answer(true);
      if (success && !tripped) failures = [];
    },

    async refund() {
      // Latest first, so that a Ticket that failed twice ends as it was before the first.
      const owed = tripped ? failures.toReversed() : [];
      if (owed.length === 0) return;
      await context.board().update((board, now) => [
        owed.reduce((next, { repo, number, attempts, lastFailure }) => {
          const entry = entryOf(next, repo, number);
          return entry?.attempts === attempts + 1
            ? put(next, { ...entry, attempts, lastFailure, coolsUntil: undefined }, now)
            : next;
        }, board),
        null,
      ]);
    },
  };
}

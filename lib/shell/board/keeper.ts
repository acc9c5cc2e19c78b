import type { Board } from "../../core/claims/board.ts";
import { type Holding, nameOf, type Term, termOf } from "../../core/claims/holdings.ts";
import { messageOf } from "../../core/errors.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { Call, Services } from "../context.ts";
import type { BoardRule, Follower, SharedBoard } from "./board.ts";

/** The board is read at least this often, since another process may shorten or end what this one holds. */
const LOOK_MS = MINUTE_MS;
/** After a failure, the next try comes when this part of the time that is left has passed. */
const RETRY = { share: 1 / 4, leastMs: 250 };
/** Something that had already lapsed when it was given to the keeper has this long to be renewed. */
const REVIVE_MS = 10_000;

/** A holding that is being renewed. */
export interface Kept {
  /** Fires, with the cause in words, once it is taken away, or is about to lapse for want of a renewal. */
  readonly lost: AbortSignal;
  /** Fires once it is no longer kept, for whatever reason. */
  readonly ended: AbortSignal;
  drop(): void;
}

/** Renews all that a process holds on one board, in one swap. */
export type Keeper = Pick<SharedBoard, "keep"> & Follower;

/** The board's `commit`. With `flushes`, deferred moves are stored even if the rule has none of its own. */
type Commit = (call: Call, rule: BoardRule<null>, flushes: boolean) => Promise<unknown>;

/** Times are the Clock's. */
interface Item {
  readonly holding: Holding;
  readonly call: Call;
  readonly lost: AbortController;
  readonly ended: AbortController;
  renewAt: number;
  stopAt: number;
  graceUntil?: number;
}

/** Creates a {@link Keeper}. */
export function createKeeper({ clock }: Pick<Services, "clock">, commit: Commit): Keeper {
  const items = new Set<Item>();
  let latest: { board: Board; skew: number; at: number } | undefined;
  let wake = new AbortController();
  let running = false;
  let renewing = false;
  let failure: { cause: string; retryAt: number } | undefined;

  function drop(item: Item): void {
    items.delete(item);
    item.ended.abort();
    wake.abort();
  }

  function update(item: Item, board: Board, skew: number): void {
    const term = termOf(board, item.holding, clock.now() + skew);
    if (typeof term === "string") {
      if (term === "lost") item.lost.abort("it was ended or taken over");
      drop(item);
      return;
    }
    item.graceUntil ??= term.stopAt - skew <= clock.now() ? clock.now() + REVIVE_MS : 0;
    item.renewAt = term.renewAt - skew;
    item.stopAt = Math.max(term.stopAt - skew, item.graceUntil);
  }

  const renewalsDue = (board: Board, now: number, from: keyof Omit<Term, "renewal">) =>
    [...items].flatMap(({ holding }) => {
      const term = termOf(board, holding, now);
      return typeof term === "object" && term[from] <= now ? term.renewal : [];
    });

  const nextStopAt = () =>
    Math.min(...[...items].filter(({ lost }) => !lost.signal.aborted).map(({ stopAt }) => stopAt));

  async function renew({ call, holding, renewAt }: Item): Promise<void> {
    renewing = true;
    try {
      // A deferred move can make a lease look, to this process alone, as if it needed no renewal.
      const isDue = renewAt <= clock.now();
      await commit(
        call,
        (board, now) => ({ moves: renewalsDue(board, now, "renewAt"), result: null }),
        isDue,
      );
      failure = undefined;
    } catch (error) {
      const waitMs = Math.min(Math.max((nextStopAt() - clock.now()) * RETRY.share, RETRY.leastMs), LOOK_MS);
      failure = { cause: messageOf(error), retryAt: clock.now() + waitMs };
      const cause = `${nameOf(holding)} could not be renewed: ${failure.cause}`;
      call.emit({ type: "retry", cause, until: failure.retryAt });
    }
    renewing = false;
    wake.abort();
  }

  /** A renewal may hang for longer than the lease has left, so this never waits for one. */
  async function loop(): Promise<void> {
    running = true;
    while (items.size > 0) {
      wake = new AbortController();
      const now = clock.now();
      for (const { stopAt, lost } of items)
        if (stopAt <= now)
          lost.abort(`its lease could not be renewed in time${failure ? `: ${failure.cause}` : ""}`);

      const [first] = [...items].sort((a, b) => a.renewAt - b.renewAt);
      if (!first) break;
      const dueAt = Math.max(Math.min(first.renewAt, (latest?.at ?? now) + LOOK_MS), failure?.retryAt ?? now);
      if (!renewing && dueAt <= now) renew(first);
      const until = Math.min(renewing ? now + LOOK_MS : dueAt, nextStopAt());
      await clock.sleep(Math.ceil(until - now), wake.signal).catch(() => {});
    }
    running = false;
  }

  return {
    keep(call, holding) {
      const item: Item = {
        holding,
        call,
        lost: new AbortController(),
        ended: new AbortController(),
        renewAt: 0,
        stopAt: clock.now() + REVIVE_MS,
      };
      items.add(item);
      if (latest) update(item, latest.board, latest.skew);
      if (running) wake.abort();
      else loop();
      return { lost: item.lost.signal, ended: item.ended.signal, drop: () => drop(item) };
    },

    saw(board, skew) {
      latest = { board, skew, at: clock.now() };
      for (const item of items) update(item, board, skew);
      wake.abort();
    },

    extraMoves: (board, now) => renewalsDue(board, now, "earlyAt"),
  };
}

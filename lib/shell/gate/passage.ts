import { pullOpened } from "../../core/claims/agreement.ts";
import { type Board, entryOf, withOpened } from "../../core/claims/board.ts";
import { advance, isAtWork } from "../../core/claims/lifecycle.ts";
import { STEP_MS } from "../../core/claims/locks.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { gatedWith, type OpenPull, openingLock } from "../../core/gate/admission.ts";
import { gateClosed } from "../../core/gate/verdict.ts";
import { sameName } from "../../core/names.ts";
import { type HeldLock, withLockHeld } from "../claims/lock.ts";
import { claimLost, type Leased, leasedTo } from "../claims/moves.ts";
import { createWatch } from "../claims/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { awaitRoom } from "../pace/room.ts";
import { gateFrom, readQueue } from "./queue.ts";
import { passes, unlessUnknown } from "./slots.ts";

/** How long a count of the queue stands without a wait for the pace. */
const FRESH_MS = 3000;

/** How the Gate is passed. */
export interface GateOptions extends DryRun {
  /** The Claim whose slot this uses, and which it delivers. */
  readonly claim?: string;
  /** Wait for a closed Gate to open. */
  readonly wait?: boolean;
}

type Pull = Pick<OpenPull, "number" | "url" | "branch">;

/** The pull request that was asked for, if it is known, and all that may be new. */
interface Made {
  readonly pull?: Pull;
  readonly numbers: readonly number[];
}

/** One way to open a pull request. */
interface Opening {
  /** Whether an open pull request of the fleet's is this very one. */
  readonly isSame?: (pull: OpenPull) => boolean;
  /** Opens it, calling `check` once its turn in the pace has come. */
  open(check: (waited: boolean) => Promise<void>, lock: HeldLock): Promise<Made>;
}

/** Ends an opening that someone has already made. */
class AlreadyOpen extends Error {
  readonly pull: Pull;
  constructor(pull: Pull) {
    super();
    this.pull = pull;
  }
}

/** Opens a pull request, under the lock and only if there is room. Returns it, unless there is none to show. */
export async function throughGate(
  context: Context,
  entry: Leased | undefined,
  options: GateOptions,
  opening: Opening,
): Promise<{ pull?: Pull; created: boolean }> {
  const repo = context.repo();
  const claim = entry?.lease.id;
  let slot = true;
  let made: Made = { numbers: [] };

  async function count(): Promise<void> {
    const board = await context.board().read();
    const lease = claim ? leasedTo(board.state, repo, claim).lease : undefined;
    if (lease && !isAtWork(lease)) throw claimLost(lease.id, `it is ${lease.phase}`);
    // The lock keeps the place, unless the Claim will for at least as long.
    slot = !(lease?.slot && lease.expiresAt > board.now + STEP_MS);
    const reading = await unlessUnknown(context, readQueue(context, board));
    if (!reading) return;
    const same = reading.pulls.find(
      (pull) => sameName(pull.repo, repo) && pull.author === reading.me && opening.isSame?.(pull),
    );
    if (same) throw new AlreadyOpen(same);
    const gate = gateFrom(context, board.state, reading, { claim, opener: true });
    if (!passes(context, gate)) throw gateClosed(gate);
  }

  /** One swap frees the lock, gives up the Claim's slot, and notes the pull requests that took their place. */
  function record(board: Board, now: number): Board {
    const { pull, numbers } = made;
    const held = entry && entryOf(board, repo, entry.number);
    const move = pull && held?.lease && held.lease.id === claim && pullOpened(pull, !held.lease.managed);
    const delivered = (move && held && advance(board, held, move, "", now, context.config.claims)) || board;
    return numbers.reduce((next, number) => withOpened(next, { repo, number }, now), delivered);
  }

  async function attempt(): Promise<void> {
    // A closed Gate is found by reading alone.
    await count();
    if (options.dryRun) return;
    await awaitRoom(context);
    const lock = {
      name: openingLock(repo),
      rivals: gatedWith(repo, context.config.gate).map(openingLock),
      slot,
      whileWaiting: count,
      onRelease: record,
    };
    await withLockHeld(context, lock, async (held) => {
      const counted = context.clock.now();
      await count();
      let turns = 0;
      const check = async (waited: boolean) => {
        // A stop or a pause can also pass outside the line.
        const stale = turns++ > 0 || waited || context.clock.now() - counted > FRESH_MS;
        if (stale) await held.confirm().then(count);
      };
      made = await opening.open(check, held);
    });
  }

  const watch = options.wait && !options.dryRun ? createWatch(context) : undefined;
  for (;;) {
    await watch?.mark();
    try {
      await attempt();
      return { pull: made.pull, created: true };
    } catch (error) {
      if (error instanceof AlreadyOpen) {
        made = { pull: error.pull, numbers: [] };
        const unrecorded = entry && entry.pull !== error.pull.number && !options.dryRun;
        if (unrecorded) await context.board().update((board, now) => [record(board, now), null]);
        return { pull: error.pull, created: false };
      }
      if (!watch || !isFleetgateError(error, "gate-closed")) throw error;
      context.emit({ type: "gate", message: error.message });
      await watch.change();
    }
  }
}

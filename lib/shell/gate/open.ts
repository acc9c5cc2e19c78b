import { type Board, entryOf, withOpened } from "../../core/claims/board.ts";
import { advance, branchOf, isAtWork, numberOfClaim } from "../../core/claims/lifecycle.ts";
import { STEP_MS } from "../../core/claims/locks.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { gatedWith, type OpenPull, openingLock, openPullOf } from "../../core/gate/admission.ts";
import { withClosingLine } from "../../core/gate/closing.ts";
import { gateClosed } from "../../core/gate/verdict.ts";
import { sameName } from "../../core/names.ts";
import { holding } from "../claims/holder.ts";
import { type HeldLock, withLockHeld } from "../claims/lock.ts";
import { claimLost, type Leased, leasedTo } from "../claims/moves.ts";
import { createWatch } from "../claims/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { callerBatch } from "../pace/commands.ts";
import { withHeartbeat } from "../runtime.ts";
import { prepare, write } from "../strokes/write.ts";
import { gateFrom, readQueue } from "./queue.ts";
import { passes, unlessUnknown } from "./slots.ts";

/** A command that has not opened its pull request by then is stopped, as it holds everyone else up. */
const LONGEST_COMMAND_MS = 100_000;

/** How the Gate is passed. */
export interface GateOptions extends DryRun {
  /** The Claim whose slot this uses, and which it delivers. */
  readonly claim?: string;
  /** Wait for a closed Gate to open. */
  readonly wait?: boolean;
}

/** A pull request to open. */
export interface OpenOptions extends GateOptions {
  /** A branch, or `owner:branch` of a fork. Default: the Claim's branch. */
  readonly head?: string;
  readonly title: string;
  /** Default: the default branch. */
  readonly base?: string;
  readonly body?: string;
  readonly draft?: boolean;
}

/** A pull request that is open. A dry run of a new one has no number. */
export interface Opened {
  readonly number: number | null;
  readonly url: string | null;
  /** False if it was open already. */
  readonly created: boolean;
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
  /** Opens it, calling `guard` once its turn in the pace has come. */
  open(guard: (waited: boolean) => Promise<void>, lock: HeldLock): Promise<Made>;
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
async function throughGate(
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
    const move =
      pull &&
      held?.lease &&
      held.lease.id === claim &&
      ({ type: "pull", pull: pull.number, branch: pull.branch, deliver: !held.lease.managed } as const);
    const delivered = (move && held && advance(board, held, move, "", now, context.config.claims)) || board;
    return numbers.reduce((next, number) => withOpened(next, { repo, number }, now), delivered);
  }

  async function attempt(): Promise<void> {
    // A closed Gate is found by reading alone.
    await count();
    if (options.dryRun) return;
    const lock = {
      name: openingLock(repo),
      rivals: gatedWith(repo, context.config.gate).map(openingLock),
      slot,
      whileWaiting: count,
      onRelease: record,
    };
    await withLockHeld(context, lock, async (held) => {
      await count();
      let turns = 0;
      const guard = async (waited: boolean) => {
        if (turns++ > 0 || waited) await held.confirm().then(count);
      };
      made = await opening.open(guard, held);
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

const entryFor = async (context: Context, claim: string | undefined) =>
  claim === undefined ? undefined : (await holding(context, claim)).entry;

/** Opens a pull request if the Gate has room. Asked again, it returns the same one. */
export async function openPull(context: Context, options: OpenOptions): Promise<Opened> {
  const { title, base, draft, claim } = options;
  const strokeFor = (head: string | undefined, body: string | undefined) => ({
    actions: [{ op: "pr_create", title, head, base, body, draft }],
  });
  const number = claim === undefined ? undefined : numberOfClaim(claim);
  const body = number ? withClosingLine(options.body ?? "", number) : options.body;
  prepare(context, strokeFor(options.head ?? (number ? branchOf(number) : undefined), body));

  const entry = await entryFor(context, claim);
  const head = options.head ?? (entry as Leased).lease.branch;
  const branch = head.replace(/^.*:/, "");
  const { pull, created } = await throughGate(context, entry, options, {
    isSame: (pull) => pull.branch === branch && (base ?? pull.base) === pull.base,
    async open(guard) {
      const [{ number = 0, url = "" } = {}] = (
        await write(context, strokeFor(head, body), { quiet: true, guard })
      ).results;
      return { pull: { number, url, branch }, numbers: [number] };
    },
  });
  return { number: pull?.number ?? null, url: pull?.url ?? null, created };
}

/**
 * Runs `work`, which opens a pull request by its own means, if the Gate has room.
 * `signal` fires when it has held the lock for too long. A dry run returns nothing.
 */
export async function execOpening<T>(
  context: Context,
  work: (turn: { env: Record<string, string>; signal: AbortSignal }) => Promise<T>,
  options: GateOptions = {},
): Promise<T | undefined> {
  const { platform, clock } = context;
  const entry = await entryFor(context, options.claim);
  let outcome: PromiseSettledResult<T> | undefined;

  await throughGate(context, entry, options, {
    async open(guard, { worker, lost }) {
      const since = platform.now() - 1000;
      await context.pacer.turn({ content: true, batch: callerBatch(context), guard }, async ({ id }) => {
        const overdue = new AbortController();
        const stop = async () => {
          overdue.abort(new Error(`Opening a pull request took over ${LONGEST_COMMAND_MS / 1000} s`));
          return false;
        };
        const signal = AbortSignal.any([lost, overdue.signal]);
        [outcome] = await Promise.allSettled([
          withHeartbeat(clock, LONGEST_COMMAND_MS, stop, () =>
            work({ env: { FLEETGATE_TURN: id, FLEETGATE_LOCK: worker }, signal }),
          ),
        ]);
      });
      // Even work that failed may have opened one.
      const [posted, me] = [await platform.postedSince(context.repo(), since), await platform.viewer()];
      const pulls = await platform.pulls(
        context.repo(),
        posted.flatMap(({ item, author }) => (item && author.login === me ? [item.number] : [])),
      );
      return {
        pull: entry && openPullOf(entry, { pulls, me, at: 0 }),
        numbers: pulls.map(({ number }) => number),
      };
    },
  });
  if (outcome?.status === "rejected") throw outcome.reason;
  return outcome?.value;
}

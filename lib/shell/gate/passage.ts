import { requireClaim } from "../../core/claims/fence.ts";
import { INTENT_MS } from "../../core/claims/lifecycle.ts";
import type { BoardMove } from "../../core/claims/moves.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { gatedWith, type OpenPull, openingLock } from "../../core/gate/admission.ts";
import { gateClosed, gateFor } from "../../core/gate/gate.ts";
import { sameName } from "../../core/names.ts";
import { type HeldLock, withLock } from "../board/lock.ts";
import { createWatch } from "../board/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { readQueueIfKnown, reportObserved } from "./queue.ts";

/** How long a count of the queue stands without a wait for the pace. */
const FRESH_MS = 3000;

/** How the Gate is passed. */
export interface GateOptions extends DryRun {
  /** The Claim whose slot this uses, and which it delivers. */
  readonly claim?: string;
  /** Wait for a closed Gate to open. */
  readonly wait?: boolean;
}

/** One way to open a pull request in the call's repository. */
export interface Opening {
  /** Whether an open pull request of the fleet's is this very one. */
  readonly isSame?: (pull: OpenPull) => boolean;
  /**
   * Opens it, and returns the number of each pull request that may be new. It must call `check` once its turn in the
   * pace has come. `lock` is absent where a Claim's slot keeps the place.
   */
  open(check: (waited: boolean) => Promise<void>, lock?: HeldLock): Promise<readonly number[]>;
}

/** Thrown when the pull request turns out to be open already. */
class AlreadyOpen extends Error {
  readonly pull: OpenPull;
  constructor(pull: OpenPull) {
    super();
    this.pull = pull;
  }
}

/** Thrown when the Claim's slot no longer keeps the place, so that the lock must. */
class SlotLost extends Error {}

/** Opens a pull request, only if there is room. It returns the one that was open already, if there is one. */
export async function throughGate(
  context: Context,
  { claim, wait, dryRun }: GateOptions,
  opening: Opening,
): Promise<OpenPull | undefined> {
  const { clock, config } = context;
  const repo = context.repo();
  const board = context.boardOf(repo);
  let countedAt = 0;

  /** Throws unless there is room, and says whether the Claim's slot keeps the place for as long as a lock would. */
  async function count(): Promise<boolean> {
    countedAt = clock.now();
    const snapshot = await board.read(context);
    const entry = claim === undefined ? undefined : requireClaim(snapshot.state, repo, claim);
    const lease = entry?.lease;

    const queue = await readQueueIfKnown(context, snapshot);
    if (queue) {
      const ours = ({ author, number }: OpenPull) => author === queue.me || number === entry?.pull;
      const same = queue.pulls.find(
        (pull) => sameName(pull.repo, repo) && ours(pull) && opening.isSame?.(pull),
      );
      if (same) throw new AlreadyOpen(same);
      const gate = gateFor(snapshot.state, queue, repo, config, { claim, opener: true });
      reportObserved(context, gate);
      if (!gate.open) throw gateClosed(gate);
    }
    return Boolean(lease?.slot && lease.expiresAt > snapshot.now + INTENT_MS);
  }

  /** A stop or a pause can pass outside the line too, so the clock is asked as well as the pacer. */
  function checkWith(recount: () => Promise<unknown>): (waited: boolean) => Promise<void> {
    let turns = 0;
    return async (waited) => {
      if (turns++ > 0 || waited || clock.now() - countedAt > FRESH_MS) await recount();
    };
  }

  async function attempt(): Promise<void> {
    // A closed Gate is found by reading alone.
    const hasSlot = await count();
    if (dryRun) return;
    if (hasSlot) {
      await opening.open(checkWith(async () => (await count()) || Promise.reject(new SlotLost())));
      return;
    }

    let opened: readonly number[] = [];
    const lock = {
      name: openingLock(repo),
      rivals: gatedWith(repo, config.gate).map(openingLock),
      slot: true,
      whileWaiting: async () => void (await count()),
      // The swap that frees the lock notes the pull requests that take its place.
      onRelease: () => opened.map((number): BoardMove => ({ type: "opened", pull: { repo, number } })),
    };
    await withLock(context, lock, async (held) => {
      await count();
      opened = await opening.open(
        checkWith(() => held.confirm().then(count)),
        held,
      );
    });
  }

  const watch = wait && !dryRun ? createWatch(context) : undefined;
  for (let refused = false; ; ) {
    // Most openings pass at once, and need no watching.
    if (refused) await watch?.mark();
    try {
      await attempt();
      return undefined;
    } catch (error) {
      if (error instanceof AlreadyOpen) return error.pull;
      if (error instanceof SlotLost) continue;
      if (!watch || !isFleetgateError(error, "gate-closed")) throw error;
      if (refused) await watch.change();
      else context.emit({ type: "gate", message: error.message });
      refused = true;
    }
  }
}

import { INTENT_MS } from "../../core/claims/lifecycle.ts";
import { type BoardMove, lockOn } from "../../core/claims/moves.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { randomId } from "../runtime.ts";
import { poll } from "../waiting.ts";

const POLL = { firstMs: 200, mostMs: 5000 };

/** A lock to take. */
export interface LockRequest {
  readonly name: string;
  /** Whether it keeps a place in the pull request queue. */
  readonly slot?: boolean;
  /** How long it outlives its holder's last sign of life. */
  readonly ttl?: number;
  /** Other locks that must be free too. */
  readonly rivals?: readonly string[];
  /** Runs while another holds it, and throws to give up. */
  readonly whileWaiting?: () => Promise<void>;
  /** Further moves to make in the swap that frees it. */
  readonly onRelease?: () => readonly BoardMove[];
}

/** A lock, held. */
export interface HeldLock {
  readonly worker: string;
  /** Throws unless it is still this worker's, with time left to write. */
  confirm(): Promise<void>;
  /** Fires if it is lost, or cannot be renewed. */
  readonly lost: AbortSignal;
}

/** Waits for a lock on the board, keeps it alive while `work` runs, and frees it. A dead holder's lapses. */
export async function withLock<T>(
  context: Context,
  { name, slot = false, ttl = INTENT_MS, rivals = [], whileWaiting, onRelease }: LockRequest,
  work: (lock: HeldLock) => Promise<T>,
): Promise<T> {
  const board = context.boardOf(context.repo());
  // A command that runs under this very lock shares it, and leaves it for its parent to free.
  const parent =
    context.parentLock &&
    (await board.read(context)).state.locks.find(
      (lock) => lock.name === name && lock.worker === context.parentLock,
    );
  const worker = parent ? parent.worker : randomId(context, 8);
  const lockFrom = (now: number): BoardMove[] => [
    { type: "lock", lock: { name, slot, worker, expiresAt: now + ttl } },
  ];

  const take = () =>
    board.commit(context, (state, now) =>
      lockOn(state, [name, ...rivals], now) ? { result: false } : { moves: lockFrom(now), result: true },
    );
  if (!parent && !(await take())) {
    const endAt = context.clock.now() + context.maxWait + INTENT_MS;
    // Rivals that began together would otherwise go on looking together.
    const firstMs = POLL.firstMs * (0.5 + context.random());
    const taken = await poll(context, { ...POLL, firstMs, endAt }, async () => {
      await whileWaiting?.();
      return take();
    });
    if (!taken)
      throw new FleetgateError("throttled", `Another worker still holds ${name}`, "Try again later.");
  }

  async function confirm(): Promise<void> {
    const held = await board.commit(context, (state, now) => {
      const lock = state.locks.find((lock) => lock.worker === worker);
      const nearlyLapsed = lock && lock.expiresAt - now < ttl / 4;
      return { moves: nearlyLapsed ? lockFrom(now) : [], result: lock !== undefined };
    });
    if (!held)
      throw new FleetgateError("throttled", `This worker was too slow, and lost ${name}`, "Try again.");
  }

  const kept = board.keep(context, { kind: "lock", name, worker, ttl });
  let inDoubt = false;
  try {
    return await work({ worker, confirm, lost: kept.lost });
  } catch (error) {
    // A write that may yet arrive keeps the lock, until that lapses.
    inDoubt = isFleetgateError(error, "unconfirmed");
    throw error;
  } finally {
    kept.drop();
    const unlock: BoardMove[] = parent || inDoubt ? [] : [{ type: "unlock", worker }];
    // If this fails the lock lapses, and the work's own result matters more.
    await board
      .commit(context, () => ({ moves: [...(onRelease?.() ?? []), ...unlock], result: null }))
      .catch(() => {});
  }
}

import type { Board } from "../../core/claims/board.ts";
import { lockLife, lockOn, STEP_MS, withLock, withoutLock } from "../../core/claims/locks.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { requireRoom } from "../pace/room.ts";
import { backoff, randomId, withHeartbeat } from "../runtime.ts";

const POLL_MS = { first: 200, most: 5000 };

/** A lock to take. */
export interface LockRequest {
  readonly name: string;
  /** Whether it keeps a place in the pull request queue. */
  readonly slot?: boolean;
  /** How long it outlives its holder's last sign of life, at first. */
  readonly ttl?: number;
  /** Other locks that must be free too. */
  readonly rivals?: readonly string[];
  /** Runs while another holds it, and throws to give up. */
  readonly whileWaiting?: () => Promise<void>;
  /** Further changes to make in the swap that frees it. */
  readonly onRelease?: (board: Board, now: number) => Board;
}

/** A lock, held. */
export interface HeldLock {
  readonly worker: string;
  /** Throws unless it is still this worker's. */
  confirm(): Promise<void>;
  /** Fires if it turns out not to be. */
  readonly lost: AbortSignal;
}

/** Waits for a lock on the board, keeps it alive while `work` runs, and frees it. A dead holder's lapses. */
export async function withLockHeld<T>(
  context: Context,
  request: LockRequest,
  work: (lock: HeldLock) => Promise<T>,
): Promise<T> {
  const { name, slot = false, ttl = STEP_MS, rivals = [] } = request;
  const board = context.board();
  // A command that runs under this very lock shares it, and leaves it for its parent to free.
  const parent =
    context.parentLock &&
    (await board.read()).state.locks.find((lock) => lock.name === name && lock.worker === context.parentLock);
  const worker = parent ? parent.worker : randomId(context, 8);
  let takenAt: number | undefined;
  const life = () => lockLife(ttl, context.clock.now() - (takenAt ?? context.clock.now()));
  const take = (free: (state: Board, now: number) => boolean) =>
    board.update((state, now) =>
      free(state, now)
        ? [withLock(state, { name, slot, worker, expiresAt: now + life() }, now), true]
        : [state, false],
    );
  // A lock that has lapsed is still its holder's until another is taken, which clears it away.
  const mine = (state: Board) => state.locks.some((lock) => lock.worker === worker);

  if (!parent) await requireRoom(context);
  const giveUpAt = context.clock.now() + context.maxWait + STEP_MS;
  for (
    let tries = 0;
    !parent && !(await take((state, now) => !lockOn(state, [name, ...rivals], now)));
    tries++
  ) {
    await request.whileWaiting?.();
    if (context.clock.now() > giveUpAt)
      throw new FleetgateError("throttled", `Another worker still holds ${name}`, "Try again later.");
    await context.clock.sleep(backoff(context, POLL_MS.first, tries, POLL_MS.most), context.signal);
  }

  takenAt = context.clock.now();
  let inDoubt = false;
  const lost = new AbortController();
  const check = (held: boolean) => {
    if (!held)
      lost.abort(new FleetgateError("throttled", `This worker was too slow, and lost ${name}`, "Try again."));
    return held;
  };
  const confirm = async () => {
    const { state, now } = await board.read();
    const lasting = lockOn(state, [name], now + ttl / 3)?.worker === worker;
    if (!check(lasting || (await take(mine)))) throw lost.signal.reason;
  };
  try {
    return await withHeartbeat(
      context.clock,
      () => life() / 3,
      () => take(mine).then(check),
      () => work({ worker, confirm, lost: lost.signal }),
    );
  } catch (error) {
    // A write that may yet land keeps the lock, until that lapses.
    inDoubt = isFleetgateError(error, "unconfirmed");
    throw error;
  } finally {
    // If this fails it lapses, and the work's own result matters more.
    const free = (state: Board, now: number) => {
      const changed = request.onRelease?.(state, now) ?? state;
      return parent || inDoubt ? changed : withoutLock(changed, worker);
    };
    await context
      .board()
      .update((state, now) => [free(state, now), null])
      .catch(() => {});
  }
}

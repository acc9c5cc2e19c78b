import { MINUTE_MS } from "../time.ts";
import type { Board, Lock } from "./board.ts";

/** How long an intent or a lock outlives its worker's last sign of life. */
export const STEP_MS = 90_000;

/** The longest that a lock outlives it. */
const LONGEST_LOCK_MS = 10 * MINUTE_MS;

/** How long a lock lasts from a renewal: at least `ttl`, and half the time that it has been held, as renewals may be writes. */
export function lockLife(ttl: number, heldMs: number): number {
  return Math.max(ttl, Math.min(Math.floor(heldMs / 2), LONGEST_LOCK_MS));
}

/** The live lock on any of `names`. */
export function lockOn(board: Board, names: readonly string[], now: number): Lock | undefined {
  return board.locks.find(({ name, expiresAt }) => names.includes(name) && expiresAt > now);
}

/** The board with `lock` taken or renewed. Lapsed locks go: their holders may have acted unseen. */
export function withLock(board: Board, lock: Lock, now: number): Board {
  const others = board.locks.filter(({ name, expiresAt }) => name !== lock.name && expiresAt > now);
  return { ...board, locks: [...others, lock], handovers: board.handovers + 1, admittedAt: now };
}

/** The board without `worker`'s lock. */
export function withoutLock(board: Board, worker: string): Board {
  const locks = board.locks.filter((lock) => lock.worker !== worker);
  return locks.length === board.locks.length ? board : { ...board, locks, handovers: board.handovers + 1 };
}

import { type Board, isDelivered, isHeld, type Lease } from "./board.ts";
import { isIntent, spanOf } from "./lifecycle.ts";
import { type BoardMove, movesOn } from "./moves.ts";

/** Time enough to stop an agent, which may ignore the first request. */
const STOPPING_MS = 30_000;

/** The part of a lease that is left when it is renewed, which is the time that an outage may take. */
const LEFT_AT_RENEWAL = 1 / 3;

/** When a lease is renewed by a swap of its own. */
export const renewalTime = (lease: Lease): number => lease.expiresAt - spanOf(lease) * LEFT_AT_RENEWAL;

/** Something on the board that lapses unless its process renews it. */
export type Holding =
  | { readonly kind: "claim"; readonly id: string }
  | { readonly kind: "intent"; readonly worker: string; readonly number: number }
  | { readonly kind: "lock"; readonly worker: string; readonly name: string; readonly ttl: number };

/** What to call a holding in a message. */
export function nameOf(holding: Holding): string {
  if (holding.kind === "claim") return `The Claim ${holding.id}`;
  return holding.kind === "lock" ? `The lock ${holding.name}` : `The lease on #${holding.number}`;
}

/** When a {@link Holding} needs attention, in the store's time. */
export interface Term {
  /** From then on it is renewed by any swap that its process makes anyway. */
  readonly earlyAt: number;
  /** Then it is renewed by a swap of its own. */
  readonly renewAt: number;
  /** If it has not been renewed by then, its work must stop, as another may soon take over. */
  readonly stopAt: number;
  /** The move that renews it. */
  readonly renewal: readonly BoardMove[];
}

function termFrom(expiresAt: number, span: number, renewal: readonly BoardMove[]): Term {
  return {
    earlyAt: expiresAt - span * 0.95,
    renewAt: expiresAt - span * LEFT_AT_RENEWAL,
    stopAt: expiresAt - Math.min(STOPPING_MS, span / 6),
    renewal,
  };
}

/** A holding's {@link Term}; or that it no longer needs renewing; or that it has been taken away. */
export function termOf(board: Board, holding: Holding, now: number): Term | "done" | "lost" {
  if (holding.kind === "lock") {
    // A lock that has lapsed is still its holder's until another is taken, which clears it away.
    const lock = board.locks.find(({ worker }) => worker === holding.worker);
    if (!lock) return "lost";
    return termFrom(lock.expiresAt, holding.ttl, [
      { type: "lock", lock: { ...lock, expiresAt: now + holding.ttl } },
    ]);
  }

  const entry = board.entries.find(({ lease }) =>
    holding.kind === "claim" ? lease?.id === holding.id : lease?.worker === holding.worker && isIntent(lease),
  );
  if (!entry?.lease) return holding.kind === "claim" ? "lost" : "done";
  const { lease } = entry;
  if (holding.kind === "claim" && !isHeld(lease)) return isDelivered(lease) ? "done" : "lost";
  return termFrom(lease.expiresAt, spanOf(lease), movesOn(entry, lease.worker, [{ type: "renew" }]));
}

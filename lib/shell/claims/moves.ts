import { type Board, type Entry, entryOf, type Lease } from "../../core/claims/board.ts";
import { advance, isAtWork, type Move, numberOfClaim, stepMs } from "../../core/claims/lifecycle.ts";
import { FleetgateError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { stretchMs } from "../pace/room.ts";
import { randomId, withHeartbeat } from "../runtime.ts";

/** An entry that has a lease. */
export type Leased = Entry & { readonly lease: Lease };

/** The refusal of a Claim that is no longer its holder's. */
export function claimLost(id: string, why: string): FleetgateError {
  return new FleetgateError(
    "claim-lost",
    `The Claim ${id} is lost: ${why}`,
    'Stop work on it, and take another with "fleetgate next".',
    { claim: id },
  );
}

/** The entry whose lease is Claim `id`. */
export function leasedTo(board: Board, repo: string, id: string): Leased {
  const entry = entryOf(board, repo, numberOfClaim(id));
  if (entry?.lease?.id === id) return entry as Leased;
  throw claimLost(
    id,
    entry?.lease
      ? "someone else holds its Ticket"
      : `it has ended, or was never made in ${repo} on this store`,
  );
}

/** The entry as it is now, if its lease is still the one `seen`, and any intent is still the same worker's. */
function still(board: Board, seen: Leased): Leased {
  const entry = leasedTo(board, seen.repo, seen.lease.id);
  const same = isAtWork(seen.lease) ? isAtWork(entry.lease) : entry.lease.worker === seen.lease.worker;
  if (!same) throw claimLost(seen.lease.id, "another worker is ending it");
  return entry;
}

/**
 * Makes a move on the lease that was `seen`, and returns the entry after it.
 *
 * @param unless Vetoes the move, given the entry as it is now.
 */
export function makeMove(
  context: Context,
  seen: Leased,
  move: Move,
  unless?: (entry: Leased, now: number) => boolean,
): Promise<Leased> {
  const worker = randomId(context, 8);
  return context.board().update((board, now) => {
    const entry = still(board, seen);
    const next = !unless?.(entry, now) && advance(board, entry, move, worker, now, context.config.claims);
    if (!next) throw claimLost(seen.lease.id, `it is ${entry.lease.phase}`);
    return [next, { ...entry, ...entryOf(next, seen.repo, seen.number) } as Leased];
  });
}

/** Keeps an intent alive while `work` carries it out, for longer each time: renewals are writes too. */
export function intending<T>(context: Context, entry: Leased, work: () => Promise<T>): Promise<T> {
  let lasts = stepMs(entry.lease);
  async function beat(): Promise<boolean> {
    const forMs = Math.min(2 * lasts, entry.lease.ttl);
    await makeMove(context, entry, { type: "renew", forMs, stretch: await stretchMs(context) });
    lasts = forMs;
    return true;
  }
  return withHeartbeat(context.clock, () => lasts / 3, beat, work);
}

/** Throws unless the intent is still this worker's, with time left to write. */
export async function confirm(context: Context, entry: Leased): Promise<void> {
  const { state, now } = await context.board().read();
  const { lease } = still(state, entry);
  if (lease.expiresAt - now < stepMs(lease) / 3) await makeMove(context, entry, { type: "renew" });
}

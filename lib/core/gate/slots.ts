import {
  type Board,
  blankEntry,
  type Entry,
  entryOf,
  isBinding,
  isCooling,
  isLeased,
  isStranded,
  type TicketKey,
} from "../claims/board.ts";
import type { AttemptRules, NewLease } from "../claims/lifecycle.ts";
import { applyMoves, type BoardMove, movesOn } from "../claims/moves.ts";
import { FleetgateError } from "../errors.ts";
import type { TicketCriterion } from "../tickets/reading.ts";
import { openPullOf, type Queue } from "./admission.ts";
import { type Gate, type GateSettings, gateFor } from "./gate.ts";

/** The most Claims on one board. Every swap carries all of them. */
const MAX_CLAIMS = 2000;

/** A Ticket that a worker would like. */
export interface Wanted extends TicketKey {
  readonly stranded?: boolean;
  readonly rework?: readonly unknown[];
  /** As the Frontier had them. */
  readonly criteria?: readonly TicketCriterion[];
}

/** What a worker asks of the board. */
export interface ClaimRequest {
  /** Best first. */
  readonly tickets: readonly Wanted[];
  readonly most: number;
  /** Whether its Lane needs slots. */
  readonly slots: boolean;
  /** The queue, as read after a board with the same `handovers`. Without one, nothing is refused. */
  readonly queue: Queue | undefined;
  /** The worker and the lease for a Ticket. */
  leaseFor(ticket: Wanted): { worker: string; lease: Omit<NewLease, "slot"> };
}

/** A lease that is taken, and the entry as it was until then. */
export interface Leasing {
  readonly before: Entry;
  readonly entry: Entry;
}

/** Whether a Ticket may be leased, as far as the board knows. */
export function isFree(board: Board, { repo, number, stranded, rework }: Wanted, now: number): boolean {
  const entry = entryOf(board, repo, number);
  if (!entry) return true;
  const { lease } = entry;
  if (!lease) return !isCooling(entry, now) && !isBinding(entry);
  if (rework) return lease.phase === "delivered" || (lease.phase === "landing" && lease.expiresAt <= now);
  return Boolean(stranded) && isStranded(entry, now);
}

/**
 * Leases the best Tickets that are free and that the Gate has room for. It runs inside the swap, so that rivals end
 * up with different Tickets and no two get the last slot. `gate` is the last that was asked; with `refused`, it
 * turned away the last free Ticket. A paused fleet leases nothing.
 */
export function chooseClaims(
  start: Board,
  { tickets, most, slots, queue, leaseFor }: ClaimRequest,
  settings: GateSettings & { readonly claims: AttemptRules },
  now: number,
): { moves: BoardMove[]; leasings: Leasing[]; gate?: Gate; refused: boolean } {
  const moves: BoardMove[] = [];
  const leasings: Leasing[] = [];
  let board = start;
  let gate: Gate | undefined;
  let refused = false;

  for (const ticket of tickets) {
    if (board.pause || leasings.length === most) break;
    if (!isFree(board, ticket, now)) continue;
    const before = entryOf(board, ticket.repo, ticket.number) ?? blankEntry(ticket);
    const pull = ticket.rework && before.lease ? before.pull : queue && openPullOf(before, queue)?.number;
    const slot = slots && pull === undefined;
    if (slot && queue) {
      // A closed Gate stays closed for the rest, unless a Ticket's own lapsed slot was counted against it.
      if (!refused || before.lease)
        gate = gateFor(board, queue, ticket.repo, settings, { claim: before.lease?.id });
      refused = gate?.open === false;
      if (refused) continue;
    }
    if (!before.lease && board.entries.filter(isLeased).length >= MAX_CLAIMS) {
      if (leasings.length > 0) break;
      throw new FleetgateError(
        "store-unavailable",
        `The board holds ${MAX_CLAIMS} Claims, which is its limit`,
        'Merge or release some of them, or give some repositories a "store" of their own.',
        { passing: true },
      );
    }
    const { worker, lease } = leaseFor(ticket);
    const claim = movesOn(ticket, worker, [{ type: "claim", lease: { ...lease, slot }, pull }]);
    moves.push(...claim);
    board = applyMoves(board, claim, now, settings.claims).board;
    leasings.push({ before, entry: entryOf(board, ticket.repo, ticket.number) as Entry });
  }
  return { moves, leasings, gate, refused: refused && leasings.length < most };
}

import { changePaces, type PaceChange } from "../pace/grants.ts";
import {
  type Board,
  blankEntry,
  entryOf,
  isHeld,
  type Lock,
  type Pause,
  type Phase,
  put,
  type TicketKey,
  type Usage,
  withOpened,
  withoutLostSlot,
} from "./board.ts";
import { withHistory, withUsage } from "./history.ts";
import { type AttemptRules, advance, type Move } from "./lifecycle.ts";

/** Every way in which the board can change. */
export type BoardMove =
  | { readonly type: "ticket"; readonly ticket: TicketKey; readonly worker: string; readonly move: Move }
  | { readonly type: "lock"; readonly lock: Lock }
  | { readonly type: "pace"; readonly change: PaceChange }
  /** Without `pause`, it resumes the fleet. */
  | { readonly type: "pause"; readonly pause?: Pause }
  /** What a Claim that has already ended used, as when its agent handed it off before exiting. */
  | { readonly type: "used"; readonly claim: string; readonly usage: Usage }
  | { readonly type: "unlock"; readonly worker: string }
  /** A pull request has been opened, and listings may not show it yet. */
  | { readonly type: "opened"; readonly pull: TicketKey };

/** A Claim's passage from one phase to another. `null` is no lease. */
export interface Transition extends TicketKey {
  readonly claim: string;
  readonly from: Phase | null;
  readonly to: Phase | null;
}

/** `moves`, addressed to a Ticket. */
export function movesOn({ repo, number }: TicketKey, worker: string, moves: readonly Move[]): BoardMove[] {
  return moves.map((move) => ({ type: "ticket", ticket: { repo, number }, worker, move }));
}

/** The live lock on any of `names`. */
export function lockOn(board: Board, names: readonly string[], now: number): Lock | undefined {
  return board.locks.find(({ name, expiresAt }) => names.includes(name) && expiresAt > now);
}

/** The board with `lock` taken or renewed. Other lapsed locks go: their holders may have acted unseen. */
function withLock(board: Board, lock: Lock, now: number): Board {
  const others = board.locks.filter(({ name, expiresAt }) => name !== lock.name && expiresAt > now);
  return { ...board, locks: [...others, lock], handovers: board.handovers + 1, admittedAt: now };
}

function withoutLock(board: Board, worker: string): Board {
  const locks = board.locks.filter((lock) => lock.worker !== worker);
  return locks.length === board.locks.length ? board : { ...board, locks, handovers: board.handovers + 1 };
}

/** The board after `moves`, in order, and each transition that they made. With no change it is the same object. */
export function applyMoves(
  board: Board,
  moves: readonly BoardMove[],
  now: number,
  rules: AttemptRules,
): { board: Board; transitions: Transition[] } {
  const transitions: Transition[] = [];

  function onTicket(board: Board, { ticket, worker, move }: BoardMove & { type: "ticket" }): Board {
    const before = withoutLostSlot(
      board,
      entryOf(board, ticket.repo, ticket.number) ?? blankEntry(ticket),
      now,
    );
    const after = advance(before, move, { worker, now, rules });
    if (after === before) return board;

    const claim = (after.lease ?? before.lease)?.id;
    const from = before.lease && before.lease.id === claim ? before.lease.phase : null;
    const to = after.lease?.phase ?? null;
    if (claim && from !== to) transitions.push({ ...ticket, claim, from, to });

    const next = withHistory(put(board, after, now), { before, after, worker, now });
    if (move.type === "claim") return { ...next, admittedAt: now };
    if (move.type === "deliver" && before.lease && isHeld(before.lease)) return { ...next, deliveredAt: now };
    return next;
  }

  function apply(board: Board, move: BoardMove): Board {
    switch (move.type) {
      case "ticket":
        return onTicket(board, move);
      case "lock":
        return withLock(board, move.lock, now);
      case "pace":
        return { ...board, paces: changePaces(board.paces, move.change, now) };
      case "pause":
        return { ...board, pause: move.pause };
      case "used":
        return withUsage(board, move.claim, move.usage);
      case "unlock":
        return withoutLock(board, move.worker);
      case "opened":
        return withOpened(board, move.pull, now);
    }
  }

  return { board: moves.reduce(apply, board), transitions };
}

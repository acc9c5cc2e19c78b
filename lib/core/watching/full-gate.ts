import { type Board, entriesOf, isDelivered, isLeased, isLive } from "../claims/board.ts";
import type { Gate } from "../gate/gate.ts";
import { type Updates, wasClosed } from "./activity.ts";

/** A Gate that was found closed, and a time of the store's by which it had been counted. */
export interface Counted {
  readonly gate: Gate;
  readonly at: number;
}

/**
 * Whether a Gate is certainly still closed, so that its queue need not be read. It counts only what must still keep a
 * place, and each thing once. Of a cap that several repositories share, it cannot tell.
 */
export function isStillFull({ gate, at }: Counted, board: Board, seen: Updates, now: number): boolean {
  const [repo, ...others] = gate.repos;
  if (repo === undefined || others.length > 0) return false;
  const pulls = new Set(gate.pullRequests.map(({ number }) => number));
  let slots = 0;
  for (const { lease, pull } of [...entriesOf(board, repo).values()].filter(isLeased)) {
    // An older slot that the Gate did not list had a pull request standing in for it.
    const hasSlot = lease.slot && isLive(lease, now) && (lease.since > at || gate.slots.includes(lease.id));
    if (pull !== undefined && (hasSlot || isDelivered(lease))) pulls.add(pull);
    else if (hasSlot) slots++;
  }
  return slots + [...pulls].filter((pull) => !wasClosed(seen, pull)).length >= gate.cap;
}

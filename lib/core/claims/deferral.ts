import { MINUTE_MS } from "../time.ts";
import type { Lease } from "./board.ts";
import { renewalTime } from "./holdings.ts";
import type { Decision, Situation } from "./situation.ts";

/** A merged Ticket's lease holds nothing up: its issue is closed, and it has no slot. */
const MERGED_MS = 5 * MINUTE_MS;
/** Long enough for the Job that a delivery frees to claim its next Ticket. */
const DELIVERED_MS = 15_000;

/** Whether the agent's own calls, which see only the stored lease, would find in it all that they need. */
const isAsForeseen = (stored: Lease, shown: Lease) =>
  stored.branch === shown.branch && stored.criteria.join() === shown.criteria.join();

/**
 * How long a decision's moves may wait for a swap that is made anyway, if they may. None may that an effect depends
 * on, or that another worker waits for. A crash that loses them leaves a lease that lapses, as any crash does.
 */
export function slackOf(
  { entry: before, now }: Situation,
  { moves, effect, entry, outcome }: Decision,
): number | undefined {
  const stored = before.lease;
  const { lease } = entry;
  if (effect || moves.length === 0 || !stored) return undefined;
  // Other pull requests wait for its turn to end.
  if (stored.checked?.turnUntil !== undefined) return undefined;
  if (!lease) return outcome === "merged" ? Math.min(MERGED_MS, stored.ttl) : undefined;

  const untilRenewal = renewalTime(stored) - now;
  if (!stored.managed || untilRenewal <= 0) return undefined;
  if (stored.phase === "claiming" && lease.phase === "held")
    return isAsForeseen(stored, lease) && before.pull === undefined && entry.pull === undefined
      ? untilRenewal
      : undefined;
  if (stored.phase !== "held" || lease.phase !== "delivered") return undefined;
  return lease.checked?.land ? untilRenewal : Math.min(DELIVERED_MS, untilRenewal);
}

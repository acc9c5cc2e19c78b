import { labelsOf, takenAway } from "../claims/agreement.ts";
import type { Lease, Leased } from "../claims/board.ts";
import type { LabelNames } from "../tickets/labels.ts";
import { type Updates, wasClosed } from "./activity.ts";

/** Whether a lease's worker has stopped renewing it. A delivered one has no worker. */
export const hasLapsed = ({ phase, expiresAt }: Lease, now: number): boolean =>
  phase !== "delivered" && expiresAt <= now;

/**
 * What suggests that a Claim at rest has ended on GitHub, if anything does. The text is the same until there is
 * something new to look at.
 */
export function suspicionOf(
  { number, lease, pull }: Leased,
  seen: Updates,
  labels: LabelNames,
): string | undefined {
  if (lease.phase !== "held" && lease.phase !== "delivered") return undefined;
  const issue = seen.get(number);
  const pullClosed = wasClosed(seen, pull);
  const ended = pullClosed || (issue && takenAway(lease, issue, labelsOf(lease, labels)));
  return ended ? JSON.stringify([lease.id, lease.phase, issue?.version, pullClosed]) : undefined;
}

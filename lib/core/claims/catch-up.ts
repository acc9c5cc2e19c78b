import type { PullRequest } from "../tickets/issue.ts";
import { refusalsOf } from "../tickets/reasons.ts";
import { isRequested, openNumberOf, pullOpened, releaseOf, takenAway } from "./agreement.ts";
import { isDelivered, isHeld, isLeased, isStranded, type Lease } from "./board.ts";
import { isEnding, type Move } from "./lifecycle.ts";
import type { Choice, ClaimPolicy, Observed, Situation } from "./situation.ts";
import { withStanding } from "./standing.ts";

/** The Hand-off of a Ticket whose pull request a person has turned down. */
export function closedUnmerged({ number, mergedInto }: PullRequest): Move {
  const how =
    mergedInto === undefined
      ? "closed without being merged"
      : `merged into ${mergedInto}, which is not the base branch`;
  return { type: "hand-off", reason: `Its pull request #${number} was ${how}.` };
}

/** The move that ends a Claim at work because of what people have done on GitHub, if they have. */
export function endedOnGitHub(
  lease: Lease,
  { subject, pull }: Observed,
  policy: ClaimPolicy,
): Move | undefined {
  if (subject && pull?.state === "merged") return { type: "merge" };
  if (takenAway(lease, subject?.issue, policy.labels))
    return { type: "withdraw", ...(pull?.state === "open" && { pull: pull.number }) };
  if (!isDelivered(lease) || pull?.state !== "closed") return undefined;
  // A person who closes the pull request and labels the Ticket again wants it done afresh.
  return isRequested(lease, subject?.issue, policy.labels) ? { type: "withdraw" } : closedUnmerged(pull);
}

/** What a sweep does: it brings the board up to date with merges, people's changes and crashes. */
export function catchUp({ entry, observed, now, githubNow = now }: Situation, policy: ClaimPolicy): Choice {
  const { subject, pull } = observed;
  if (!isLeased(entry)) return subject?.issue.open ? {} : { moves: [{ type: "forget" }] };

  const { lease } = entry;
  const lapsed = lease.expiresAt <= now;
  const ifLapsed = (move: Move): Choice => (lapsed ? { moves: [move] } : {});
  if (isEnding(lease)) return ifLapsed({ type: "resume" });
  // An issue that does not show its Claim yet must not be mistaken for one that a person has taken away.
  const shows =
    isHeld(lease) && (pull?.state === "merged" || !takenAway(lease, subject?.issue, policy.labels));
  if (lease.phase === "claiming" && !shows)
    return ifLapsed({ type: "release", pull: entry.pull, assigned: observed.reached });
  if (lease.phase === "landing" && !lapsed) return {};

  const ending = endedOnGitHub(lease, observed, policy);
  if (ending) return { moves: [ending] };
  if (!subject || !isStranded(entry, now)) return {};
  // A pull request that the Claim only continues is no sign that its work is done.
  if (pull?.state === "open" && !lease.managed && pull.number !== entry.pull)
    return { moves: pullOpened(pull, now) };

  // A Stranded Ticket waits for the next Claim, unless no Claim could take it.
  const unfit = refusalsOf(withStanding(subject, entry, policy, now), policy, githubNow).length > 0;
  return unfit ? { moves: [releaseOf(subject.issue, { pull: openNumberOf(pull) })] } : {};
}

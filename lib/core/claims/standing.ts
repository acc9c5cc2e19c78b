import { sameName } from "../names.ts";
import type { Issue, TicketPolicy } from "../tickets/issue.ts";
import { type Refusal, refusalsOf, type Subject } from "../tickets/reasons.ts";
import { changeFor, type IssueChange, isMarked, isRequested, labelsOf, takenAway } from "./agreement.ts";
import {
  boardHandOff,
  type Entry,
  hasFailed,
  isCooling,
  isDelivered,
  isLive,
  isStranded,
  type Lease,
  type ReworkKind,
} from "./board.ts";

/** `issue` as it would be without the label and assignees that `leases` left on it. */
export function unmarked(issue: Issue, leases: readonly Lease[], { labels }: TicketPolicy): Issue {
  const shows = (lease: Lease) =>
    lease.fork
      ? !takenAway(lease, issue, labels)
      : isMarked(issue, labels) || isRequested(lease, issue, labels);
  if (!leases.some(shows)) return issue;
  const assignees = issue.assignees.filter((login) => !leases.some((lease) => lease.login === login));
  const kept = issue.labels.filter((name) => !sameName(name, labels["in-progress"]));
  return { ...issue, assignees, labels: [...kept, labels["ready-for-agent"]] };
}

/** `subject` without the fleet's own pull request, which never stops it being resumed. */
export function ignoringOwnPull(subject: Subject, entry: Entry, { me }: TicketPolicy): Subject {
  const resumable = entry.lease !== undefined || entry.pull !== undefined;
  const own = ({ repo, number, author }: Issue["pullRequests"][number]) =>
    sameName(repo, entry.repo) && (number === entry.pull || [me, entry.lease?.login].includes(author));
  const pullRequests = subject.issue.pullRequests.filter((pull) => !(resumable && own(pull)));
  return { ...subject, issue: { ...subject.issue, pullRequests } };
}

/** `subject` as the rules should see it, given what the board says of it. `rework` is what its pull request needs. */
export function withStanding(
  subject: Subject,
  entry: Entry | undefined,
  policy: TicketPolicy,
  now: number,
  rework: readonly ReworkKind[] = [],
): Subject {
  if (!entry) return subject;
  const { lease, coolsUntil, attempts } = entry;
  const seen = ignoringOwnPull(subject, entry, policy);
  const handOff = boardHandOff(entry);
  if (handOff !== undefined) return { ...seen, standing: { handOff } };
  if (!lease) {
    const cooling = isCooling(entry, now) && { coolsUntil, attempts };
    return hasFailed(entry) || cooling ? { ...seen, standing: { failed: true, ...cooling } } : seen;
  }

  const labels = labelsOf(lease, policy.labels);
  const kinds: ReworkKind[] = [
    ...rework,
    ...(isRequested(lease, subject.issue, labels) ? ["requested" as const] : []),
  ];
  if (isDelivered(lease) && kinds.length > 0 && !takenAway(lease, subject.issue, labels))
    return { ...seen, issue: unmarked(seen.issue, [lease], policy), standing: { rework: kinds } };

  // Until a sweep has seen to it, a lapsed one-shot Claim that has opened its pull request is as good as delivered.
  const ownOpen = subject.issue.pullRequests.some(
    (pull) => pull.state === "open" && pull.number !== entry.pull && !seen.issue.pullRequests.includes(pull),
  );
  const delivered = isDelivered(lease) || (ownOpen && !lease.managed && !isLive(lease, now));
  if (!isStranded(entry, now) || delivered)
    return {
      ...seen,
      standing: { held: delivered ? "delivered" : isLive(lease, now) ? "live" : "unfinished" },
    };
  if (takenAway(lease, subject.issue, labels)) return { ...seen, standing: { held: "unfinished" } };
  return { ...seen, issue: unmarked(seen.issue, [lease], policy), standing: { stranded: true } };
}

/** A Claim that is being made: the entry as it was before, the new lease, and whether its change has been sent once. */
export interface Claiming {
  readonly before: Entry;
  readonly lease: Lease;
  readonly sent: boolean;
}

/** Assesses an issue that was read afresh under a new lease: why it cannot be taken, or what it still lacks. */
export function assessAtClaim(
  subject: Subject | undefined,
  { before, lease, sent }: Claiming,
  policy: TicketPolicy,
  now: number,
): { refusal?: Refusal; change?: IssueChange } {
  if (!subject) return { refusal: refusalsOf({ kind: "nothing", number: before.number }, policy, now)[0] };
  const stranded =
    before.lease && (sent || !takenAway(before.lease, subject.issue, policy.labels))
      ? before.lease
      : undefined;
  const own = [stranded, sent ? lease : undefined].filter((marker) => marker !== undefined);
  const view = ignoringOwnPull(subject, before, policy);
  const [refusal] = refusalsOf({ ...view, issue: unmarked(view.issue, own, policy) }, policy, now);
  if (refusal) return { refusal };

  // A Ticket resumed by another identity changes hands.
  const change = changeFor(lease, subject.issue, policy.labels);
  const unassign = stranded?.login;
  return {
    change:
      unassign && unassign !== lease.login && subject.issue.assignees.includes(unassign)
        ? { ...change, unassign }
        : change,
  };
}

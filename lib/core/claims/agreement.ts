import { hasName, sameName } from "../names.ts";
import type { Issue, PullRequest } from "../tickets/issue.ts";
import { type LabelNames, stagesBeside } from "../tickets/labels.ts";
import { wholeSeconds } from "../time.ts";
import { type Entry, isLive, type Lease } from "./board.ts";
import { isEnding, type Move } from "./lifecycle.ts";

/** One request's worth of change to an issue. It adds and removes, and never replaces a list. */
export interface IssueChange {
  /** A new text for the body, or for the comment with the id `comment`. */
  readonly text?: { readonly comment?: string; readonly body: string };
  readonly addLabel?: string;
  readonly assign?: boolean;
  readonly unassign?: string;
  readonly close?: boolean;
  readonly removeLabel?: string;
}

/** Why a Ticket goes to a human instead of back to the fleet: labelling it again would vouch for the edit. */
export const UNTRUSTED_EDIT_REASON =
  "Its author, who is not trusted, edited it after it was labelled. Read it before you label it again.";

/** The Claim's pull request among `pulls`, which close its Ticket or come from its branch: open, else merged, else closed. */
export function claimsPull(
  { repo, lease, pull: known }: Entry,
  pulls: readonly PullRequest[],
): PullRequest | undefined {
  const since = wholeSeconds(lease?.since ?? 0);
  const own = pulls.filter(
    (pull) =>
      sameName(pull.repo, repo) &&
      pull.author === lease?.login &&
      (pull.number === known || (pull.closedAt ?? since) >= since),
  );
  const first = (state: PullRequest["state"]) => own.find((pull) => pull.state === state);
  return first("open") ?? first("merged") ?? first("closed");
}

/** The number of a pull request, while it is open. */
export const openNumberOf = (pull: PullRequest | undefined): number | undefined =>
  pull?.state === "open" ? pull.number : undefined;

/** The move that notes a Claim's open pull request. */
export function pullOpened(
  { number, branch }: Pick<PullRequest, "number" | "branch">,
  deliver: boolean,
): Move {
  return { type: "pull", pull: number, branch, deliver };
}

/** The Hand-off of a Ticket whose pull request a person has turned down. */
export function closedUnmerged(pull: number): Move {
  return { type: "hand-off", reason: `Its pull request #${pull} was closed without being merged.` };
}

/** A Release, or a Hand-off where labelling the issue again would vouch for a stranger's edit. */
export function releaseOf(issue: Issue | undefined, release: Omit<Move & { type: "release" }, "type">): Move {
  return issue?.untrustedEdit
    ? { type: "hand-off", reason: UNTRUSTED_EDIT_REASON, pull: release.pull }
    : { type: "release", ...release };
}

/** The pipeline's labels on an issue, other than `in-progress`. */
const otherStages = (issue: Issue, labels: LabelNames) => stagesBeside("in-progress", issue.labels, labels);

/** What a human did to take an issue from its Claim, if anything. */
export function takenAway(
  lease: Lease,
  issue: Issue | undefined,
  labels: LabelNames,
): "deleted or moved" | "closed" | "relabelled" | "reassigned" | undefined {
  if (!issue) return "deleted or moved";
  if (!issue.open) return "closed";
  if (!hasName(issue.labels, labels["in-progress"]) || otherStages(issue, labels).length > 0)
    return "relabelled";
  const reassigned = lease.assigned
    ? !issue.assignees.includes(lease.login)
    : issue.assignees.some((login) => login !== lease.login);
  return reassigned ? "reassigned" : undefined;
}

/** The move that brings a lease into agreement with GitHub, if it is not. `issue` is absent once deleted or moved. */
export function moveToAgree(
  entry: Entry,
  issue: Issue | undefined,
  pull: PullRequest | undefined,
  labels: LabelNames,
  now: number,
): Move | undefined {
  const { lease } = entry;
  if (!lease) return undefined;
  const lapsed = !isLive(lease, now);
  if (isEnding(lease)) return lapsed ? { type: "resume" } : undefined;
  if (lease.phase === "claiming") return lapsed ? { type: "release", pull: entry.pull } : undefined;

  if (issue && pull?.state === "merged") return { type: "merge" };
  if (takenAway(lease, issue, labels)) return { type: "withdraw" };
  if (lease.phase === "delivered" && pull?.state === "closed") return closedUnmerged(pull.number);
  return lapsed && pull?.state === "open" && !lease.managed ? pullOpened(pull, true) : undefined;
}

/**
 * What the issue still lacks for a lease's intent; nothing once it agrees. `in-progress` is the first thing that
 * a Claim adds and the last that its end removes, so that it marks every request that was only half done.
 */
export function changeFor(lease: Lease, issue: Issue, labels: LabelNames): IssueChange | undefined {
  const marked = hasName(issue.labels, labels["in-progress"]);
  const mine = issue.assignees.includes(lease.login);
  const onlyIf = <T>(condition: boolean, value: T) => (condition ? value : undefined);
  const leave = {
    removeLabel: onlyIf(marked, labels["in-progress"]),
    unassign: onlyIf(mine && (marked || lease.assigned), lease.login),
  };
  // A stage that a human has chosen meanwhile stands.
  const stage = (label: string) =>
    onlyIf(marked && issue.open && otherStages(issue, labels).length === 0, label);

  const changes: Partial<Record<Lease["phase"], IssueChange>> = {
    claiming: {
      addLabel: onlyIf(!marked, labels["in-progress"]),
      assign: onlyIf(!mine && !lease.login.endsWith("[bot]"), true),
      removeLabel: onlyIf(hasName(issue.labels, labels["ready-for-agent"]), labels["ready-for-agent"]),
    },
    releasing: {
      ...leave,
      addLabel: stage(labels[issue.untrustedEdit ? "ready-for-human" : "ready-for-agent"]),
    },
    "handing-off": { ...leave, addLabel: stage(labels["ready-for-human"]) },
    // A pull request known only by its branch closes nothing by itself.
    merging: { removeLabel: leave.removeLabel, close: onlyIf(marked && issue.open && !issue.reopened, true) },
    // Whoever has taken it over is making progress; a closed issue keeps the record of who worked on it.
    withdrawing: {
      removeLabel: onlyIf(
        !issue.open || otherStages(issue, labels).length > 0 || issue.assignees.length === 0,
        leave.removeLabel,
      ),
      unassign: onlyIf(issue.open, leave.unassign),
    },
  };
  const change = changes[lease.phase] ?? {};
  return onlyIf(
    Object.values(change).some((value) => value !== undefined),
    change,
  );
}

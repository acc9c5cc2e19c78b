import { hasName, sameName } from "../names.ts";
import type { Issue, PullRequest } from "../tickets/issue.ts";
import { LABEL_ROLES, type LabelNames, stagesBeside } from "../tickets/labels.ts";
import { wholeSeconds } from "../time.ts";
import { type Entry, isDelivered, type Lease } from "./board.ts";
import type { Move } from "./lifecycle.ts";
import type { TextEdit } from "./ticks.ts";

/** All of an issue that shows who has it. */
export type ShownState = Pick<Issue, "open" | "labels" | "assignees" | "labelDeleted">;

/** One request's worth of change to an issue. It adds and removes, and never replaces a list. */
export interface IssueChange {
  readonly text?: TextEdit;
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
      (pull.number === known || (pull.author === lease?.login && (pull.closedAt ?? since) >= since)),
  );
  const first = (state: PullRequest["state"]) => own.find((pull) => pull.state === state);
  return first("open") ?? first("merged") ?? first("closed");
}

/** The number of a pull request, while it is open. */
export const openNumberOf = (pull: PullRequest | undefined): number | undefined =>
  pull?.state === "open" ? pull.number : undefined;

/** The moves that note a Claim's open pull request. With `deliverAt`, they also hand it in as it then is. */
export function pullOpened({ number, branch, sha = "" }: PullRequest, deliverAt?: number): Move[] {
  const pull: Move = { type: "pull", pull: number, branch };
  return deliverAt === undefined
    ? [pull]
    : [pull, { type: "deliver", checked: { sha, at: deliverAt, land: false } }];
}

/** A Release, or a Hand-off where labelling the issue again would vouch for a stranger's edit. */
export function releaseOf(issue: Issue | undefined, release: Omit<Move & { type: "release" }, "type">): Move {
  return issue?.untrustedEdit
    ? { type: "hand-off", reason: UNTRUSTED_EDIT_REASON, pull: release.pull }
    : { type: "release", ...release };
}

/** The pipeline's labels on an issue, other than `in-progress`. */
const otherStages = (issue: ShownState, labels: LabelNames) =>
  stagesBeside("in-progress", issue.labels, labels);

/** Whether an issue carries `in-progress`, or would if the label had not been deleted. */
export const isMarked = (issue: ShownState, labels: LabelNames): boolean =>
  hasName(issue.labels, labels["in-progress"]) || Boolean(issue.labelDeleted);

/** Whether an open issue has none of the pipeline's labels, as after `in-progress` is deleted. */
export const lacksItsLabel = (issue: ShownState, labels: LabelNames): boolean =>
  issue.open && !isMarked(issue, labels) && otherStages(issue, labels).length === 0;

/** Those of `labels` that do not have their default names. */
export const renamedLabels = (labels: LabelNames): Partial<LabelNames> =>
  Object.fromEntries(Object.entries(labels).filter(([role, name]) => role !== name));

/** The labels that a lease was made with, or the reader's `own` where it does not say. */
export function labelsOf(lease: Lease | undefined, own: LabelNames): LabelNames {
  const renamed = lease?.labels;
  return renamed
    ? (Object.fromEntries(LABEL_ROLES.map((role) => [role, renamed[role] ?? role])) as LabelNames)
    : own;
}

/** Whether a person has asked for the agent again, by labelling a delivered Ticket as ready. */
export function isRequested(lease: Lease, issue: ShownState | undefined, labels: LabelNames): boolean {
  // A Ticket that is worked on in a fork has that label all along.
  if (!issue || lease.fork || !isDelivered(lease) || issue.assignees.some((login) => login !== lease.login))
    return false;
  const stages = otherStages(issue, labels);
  return stages.length === 1 && hasName(stages, labels["ready-for-agent"]);
}

/** Whether an issue's labels still leave it to a Claim. One in a fork leaves it labelled as ready, and a maintainer may mark it. */
function isLabelledFor({ fork }: Lease, issue: ShownState, labels: LabelNames): boolean {
  const stages = otherStages(issue, labels);
  const ready = fork !== undefined && hasName(stages, labels["ready-for-agent"]);
  return ready ? stages.length === 1 : isMarked(issue, labels) && stages.length === 0;
}

/** What a human did to take an issue from its Claim, if anything. */
export function takenAway(
  lease: Lease,
  issue: ShownState | undefined,
  labels: LabelNames,
): "deleted or moved" | "closed" | "relabelled" | "reassigned" | undefined {
  if (!issue) return "deleted or moved";
  if (!issue.open) return "closed";
  if (isRequested(lease, issue, labels)) return undefined;
  if (!isLabelledFor(lease, issue, labels)) return "relabelled";
  const reassigned = lease.assigned
    ? !issue.assignees.includes(lease.login)
    : issue.assignees.some((login) => login !== lease.login);
  return reassigned ? "reassigned" : undefined;
}

/**
 * What the issue still lacks for a lease's intent; nothing once it agrees. `in-progress` is the first thing that
 * a Claim adds and the last that its end removes, so that it marks every request that was only half done.
 */
export function changeFor(lease: Lease, issue: Issue, labels: LabelNames): IssueChange | undefined {
  if (lease.fork) return undefined;
  const marked = isMarked(issue, labels);
  const mine = issue.assignees.includes(lease.login);
  const onlyIf = <T>(condition: boolean, value: T) => (condition ? value : undefined);
  const leave = {
    removeLabel: onlyIf(marked, labels["in-progress"]),
    unassign: onlyIf(mine && (marked || lease.assigned), lease.login),
  };
  // A Claim that ends before it was shown has yet to take the issue from the identity before it.
  const former = issue.assignees.find((login) => marked && login === lease.formerLogin);
  const giveUp = { ...leave, unassign: leave.unassign ?? former };
  // A stage that a human has chosen meanwhile stands.
  const stage = (label: string) =>
    onlyIf(marked && issue.open && otherStages(issue, labels).length === 0, label);

  const changes: Partial<Record<Lease["phase"], IssueChange>> = {
    claiming: {
      addLabel: onlyIf(!hasName(issue.labels, labels["in-progress"]), labels["in-progress"]),
      assign: onlyIf(!mine && !lease.login.endsWith("[bot]"), true),
      removeLabel: onlyIf(hasName(issue.labels, labels["ready-for-agent"]), labels["ready-for-agent"]),
    },
    releasing: {
      ...giveUp,
      addLabel: stage(labels[issue.untrustedEdit ? "ready-for-human" : "ready-for-agent"]),
    },
    "handing-off": { ...giveUp, addLabel: stage(labels["ready-for-human"]) },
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
  const change = changes[lease.phase === "landing" ? "merging" : lease.phase] ?? {};
  return onlyIf(
    Object.values(change).some((value) => value !== undefined),
    change,
  );
}

/** `issue` with the labels that `change` gave it, and the assignees that GitHub then showed. */
export function afterChange(
  issue: Issue,
  { addLabel, removeLabel = "" }: IssueChange,
  assignees: readonly string[],
): Issue {
  const kept = issue.labels.filter((name) => !sameName(name, removeLabel));
  return { ...issue, assignees, labels: addLabel ? [...kept, addLabel] : kept, labelDeleted: false };
}

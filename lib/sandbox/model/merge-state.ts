// What stands between a pull request and its merge.
import { checksOf, lastRuns, rollUp } from "./checks.ts";
import { tipOf } from "./heads.ts";
import type { PullRequest } from "./records.ts";
import type { Review, Rules } from "./review-records.ts";
import { isByWriter, opinionsOf } from "./reviews.ts";
import type { World } from "./world.ts";

/** The rules of a branch that has none. */
export const NO_RULES: Readonly<Rules> = {
  upToDate: false,
  checks: [],
  approvals: 0,
  resolvedThreads: false,
  mergeQueue: false,
};

const UNMET_CHECK = { none: "expected", pending: "in progress", failure: "failing" };

/** The rules of a pull request's base. */
export function rulesOf({ repo, base }: PullRequest): Readonly<Rules> {
  return base === repo.defaultBranch ? repo.rules : NO_RULES;
}

/** Whether a pull request conflicts with its base. */
export function hasConflict({ repo, base, headSha, conflicts }: PullRequest): boolean {
  return conflicts || repo.history.conflicts(tipOf(repo, base), headSha).length > 0;
}

/** Whether the base has commits that the head lacks. */
export function isBehind({ repo, base, headSha }: PullRequest): boolean {
  return repo.history.between(headSha, tipOf(repo, base)).length > 0;
}

/** Whether a pull request can be merged without a conflict. Null while GitHub is working that out. */
export function isMergeable({ clock }: World, pull: PullRequest): boolean | null {
  const { repo, base } = pull;
  // This comes first, since reading the head is what notices a push to real git.
  const conflicts = hasConflict(pull);
  const changedAt = Math.max(pull.pushedAt, repo.movedAt.get(base) ?? pull.pushedAt);
  return repo.delays.mergeableMs > 0 && clock.now() < changedAt + repo.delays.mergeableMs ? null : !conflicts;
}

/** What the rule about approvals makes of the reviews. Null without such a rule. */
export function reviewDecision(
  world: World,
  pull: PullRequest,
): "approved" | "changes_requested" | "review_required" | null {
  const { approvals } = rulesOf(pull);
  if (approvals === 0) return null;
  if (countOpinions(world, pull, "changes_requested") > 0) return "changes_requested";
  return countOpinions(world, pull, "approved") < approvals ? "review_required" : "approved";
}

/** Whether the rules want the base merged in first. A merge queue does that itself. */
function mustUpdate(pull: PullRequest): boolean {
  const { upToDate, mergeQueue } = rulesOf(pull);
  return upToDate && !mergeQueue && isBehind(pull);
}

/** The first rule that a pull request breaks, in GitHub's words. */
export function brokenRule(world: World, pull: PullRequest): string | undefined {
  const rules = rulesOf(pull);
  const outOfDate = mustUpdate(pull);
  // To GitHub, the checks of a branch that is out of date have not run.
  const checks = outOfDate ? [] : lastRuns(checksOf(pull));
  for (const name of rules.checks) {
    const state = rollUp(checks.filter((check) => check.name === name));
    if (state !== "success") return `Required status check "${name}" is ${UNMET_CHECK[state]}.`;
  }
  if (outOfDate) return "Head branch is out of date. Review and try the merge again.";
  const decision = reviewDecision(world, pull);
  if (decision === "changes_requested") {
    const count = countOpinions(world, pull, decision);
    return `${count} review${count > 1 ? "s" : ""} requesting changes by reviewers with write access.`;
  }
  if (decision === "review_required") {
    const reviews = rules.approvals > 1 ? "reviews are" : "review is";
    return `At least ${rules.approvals} approving ${reviews} required by reviewers with write access.`;
  }
  if (rules.resolvedThreads && pull.threads.some(({ resolvedBy }) => resolvedBy === null))
    return "All comments must be resolved.";
  return undefined;
}

/** Whether a rule holds a pull request back, or `pull.checks`, which stands for required checks. */
export function isBlocked(world: World, pull: PullRequest): boolean {
  return pull.checks === "pending" || pull.checks === "failure" || brokenRule(world, pull) !== undefined;
}

/** The merge state, as REST spells it. */
export function mergeState(
  world: World,
  pull: PullRequest,
): "unknown" | "dirty" | "draft" | "behind" | "blocked" | "unstable" | "clean" {
  const mergeable = isMergeable(world, pull);
  if (!mergeable) return mergeable === null ? "unknown" : "dirty";
  if (pull.draft) return "draft";
  if (mustUpdate(pull)) return "behind";
  if (isBlocked(world, pull)) return "blocked";
  return ["pending", "failure"].includes(rollUp(lastRuns(checksOf(pull)))) ? "unstable" : "clean";
}

function countOpinions(world: World, pull: PullRequest, state: Review["state"]): number {
  return opinionsOf(pull).filter((review) => review.state === state && isByWriter(world, review)).length;
}

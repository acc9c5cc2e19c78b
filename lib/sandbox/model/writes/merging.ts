import type { Visit } from "../access.ts";
import { amend, merge } from "../changes.ts";
import { brokenRule, hasConflict, isBlocked, rulesOf } from "../merge-state.ts";
import type { MergeMethod, PullRequest } from "../records.ts";
import { fullLogin, type World } from "../world.ts";
import { requireOpen } from "./pulls.ts";
import { Refusal, requireEditor, requirePush } from "./rules.ts";

const SETTINGS = {
  merge: "mergeCommitAllowed",
  squash: "squashMergeAllowed",
  rebase: "rebaseMergeAllowed",
} as const;

/** Merges now. Only a conflict and the rules of the base stand in the way. */
export function mergePull(visit: Visit, pull: PullRequest, method: MergeMethod, expectedSha?: string): void {
  checkMerge(visit, pull, method, expectedSha);
  if (pull.state !== "open" || hasConflict(pull)) notMergeable();
  const rule = rulesOf(pull).mergeQueue
    ? "Changes must be made through the merge queue"
    : brokenRule(visit.world, pull);
  if (rule) throw new Refusal(405, rule);
  if (!merge(visit.world, pull, method, fullLogin(visit.viewer))) notMergeable();
}

/** Merges a pull request that has auto-merge on, if nothing holds it back any more. */
export function autoMergeIfReady(world: World, pull: PullRequest): void {
  if (pull.autoMerge && !hasConflict(pull) && !isBlocked(world, pull))
    merge(world, pull, pull.autoMerge.method, pull.autoMerge.by);
}

/** Refuses a merge as a conflict. */
export function notMergeable(): never {
  throw new Refusal(405, "Pull Request is not mergeable");
}

/** Turns auto-merge on, which GitHub allows only while something holds the pull request back. */
export function enableAutoMerge(
  visit: Visit,
  pull: PullRequest,
  method: MergeMethod,
  expectedSha?: string | null,
): void {
  const { world, viewer } = visit;
  checkMerge(visit, pull, method, expectedSha);
  requireOpen(pull);
  if (!pull.repo.autoMergeAllowed)
    throw new Refusal(422, "Pull request Auto merge is not allowed for this repository");
  if (!isBlocked(world, pull)) throw new Refusal(422, "Pull request Pull request is in clean status");
  amend(world, pull, { autoMerge: { method, by: fullLogin(viewer), at: world.clock.now() } });
}

/** Turns auto-merge off, if it is on. */
export function disableAutoMerge(visit: Visit, pull: PullRequest): void {
  requireEditor(visit, pull);
  if (pull.autoMerge) amend(visit.world, pull, { autoMerge: null });
}

function checkMerge(visit: Visit, pull: PullRequest, method: MergeMethod, expectedSha?: string | null): void {
  requirePush(visit, pull.repo);
  if (pull.draft) throw new Refusal(405, "Pull Request is still a draft");
  if (expectedSha && expectedSha !== pull.headSha)
    throw new Refusal(409, "Head branch was modified. Review and try the merge again.");
  if (!pull.repo[SETTINGS[method]])
    throw new Refusal(405, `Merge method ${method} is not allowed on this repository`);
}

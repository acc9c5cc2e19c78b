import type { Visit } from "../access.ts";
import { amend, merge } from "../changes.ts";
import { mergeState } from "../present.ts";
import type { MergeMethod, PullRequest } from "../records.ts";
import { fullLogin } from "../world.ts";
import { requireOpen } from "./pulls.ts";
import { Refusal, requireEditor, requirePush } from "./rules.ts";

const SETTINGS = {
  merge: "mergeCommitAllowed",
  squash: "squashMergeAllowed",
  rebase: "rebaseMergeAllowed",
} as const;

/** Merges now. Checks do not stand in the way, as for an admin who may bypass them. */
export function mergePull(visit: Visit, pull: PullRequest, method: MergeMethod, expectedSha?: string): void {
  checkMerge(visit, pull, method, expectedSha);
  if (pull.state !== "open" || pull.conflicts || !merge(visit.world, pull, method, fullLogin(visit.viewer)))
    notMergeable();
}

/** Refuses a merge as a conflict. */
export function notMergeable(): never {
  throw new Refusal(405, "Pull Request is not mergeable");
}

/** Turns auto-merge on, which GitHub allows only while checks hold the pull request back. */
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
  if (mergeState({ ...pull, conflicts: false }) === "clean")
    throw new Refusal(422, "Pull request Pull request is in clean status");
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

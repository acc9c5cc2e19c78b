import type { Visit } from "../access.ts";
import { merge } from "../changes.ts";
import { brokenRule, hasConflict, rulesOf } from "../merge-state.ts";
import { enterQueue, isQueued, leaveQueue } from "../queue.ts";
import type { PullRequest } from "../records.ts";
import { fullLogin } from "../world.ts";
import { requireOpen } from "./pulls.ts";
import { Refusal, requirePush } from "./rules.ts";

const QUEUE_BOT = "github-merge-queue[bot]";

/** Puts a pull request in the merge queue, which merges it later unless it has left or conflicts by then. */
export function enqueue(visit: Visit, pull: PullRequest, expectedSha?: string | null): void {
  const { world, viewer } = visit;
  requirePush(visit, pull.repo);
  requireOpen(pull);
  const refusal = whyNotQueue(visit, pull, expectedSha);
  if (refusal) throw new Refusal(422, refusal);
  const entered = enterQueue(world, pull, fullLogin(viewer));
  world.clock.sleep(pull.repo.delays.queueMs).then(() => {
    // This comes first, since reading the head is what notices a push to real git.
    const conflicts = hasConflict(pull);
    if (pull.queueEvents.at(-1) !== entered) return;
    if (conflicts || !merge(world, pull, "merge", fullLogin(viewer)))
      leaveQueue(world, pull, "MERGE_CONFLICT", QUEUE_BOT);
  });
}

/** Takes a pull request out of the merge queue. */
export function dequeue(visit: Visit, pull: PullRequest): void {
  requirePush(visit, pull.repo);
  if (!isQueued(pull)) throw new Refusal(422, "Pull request is not in the merge queue");
  leaveQueue(visit.world, pull, "MANUAL", fullLogin(visit.viewer));
}

function whyNotQueue({ world }: Visit, pull: PullRequest, expectedSha?: string | null): string | undefined {
  if (!rulesOf(pull).mergeQueue) return `No merge queue found for branch '${pull.base}'`;
  if (expectedSha && expectedSha !== pull.headSha) return "Expected head oid does not match the head branch";
  if (isQueued(pull)) return "Pull request is already in the queue";
  if (pull.draft) return "Pull request is in draft";
  if (hasConflict(pull)) return "Pull request has merge conflicts";
  const rule = brokenRule(world, pull);
  return rule && `Pull request ${rule}`;
}

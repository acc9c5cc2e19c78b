import { type CheckOptions, setCheck } from "./model/checks.ts";
import { openPulls, pullOn, tipOf } from "./model/heads.ts";
import { type PushOptions, pushToBranch, pushToPull } from "./model/pushes.ts";
import { leaveQueue } from "./model/queue.ts";
import type { Repo } from "./model/records.ts";
import type { Check, CheckState, Review, Thread, ThreadComment } from "./model/review-records.ts";
import { addReply, addReview, addThread } from "./model/reviews.ts";
import { requirePullRequest } from "./model/seed.ts";
import { MAINTAINER, type World } from "./model/world.ts";
import { autoMergeIfReady } from "./model/writes/merging.ts";

/** What people and CI do to branches and pull requests. `by` defaults to `maintainer`. */
export interface LandingActions {
  /** Pushes one commit to a pull request or a branch, and gives its id. */
  push(target: number | string, options?: PushOptions): string;
  tipOf(branch: string): string;
  /** Reports a check on a pull request's head, a branch's tip or a commit. It replaces the last of its name. */
  setCheck(target: number | string, name: string, state: CheckState, options?: CheckOptions): Check;
  /** Throws if the pull request's own author approves it or requests changes. */
  review(
    number: number,
    state: Exclude<Review["state"], "dismissed">,
    options?: { by?: string | null; body?: string },
  ): Review;
  dismiss(review: Review): void;
  openThread(
    number: number,
    body: string,
    options?: { by?: string | null; path?: string; line?: number },
  ): Thread;
  reply(thread: Thread, body: string, by?: string | null): ThreadComment;
  resolve(thread: Thread, by?: string): void;
  /** Throws a pull request out of the merge queue, as a failure of the queue's own checks does. */
  dequeue(number: number, reason?: string): void;
}

/** Creates the {@link LandingActions} of a repository. */
export function landingActions(world: World, repo: Repo): LandingActions {
  const pullRequest = (number: number) => requirePullRequest(repo, number);
  function shaOf(target: number | string): string {
    if (typeof target === "number") return pullRequest(target).headSha;
    return /^[\da-f]{40}$/.test(target) ? target : (pullOn(repo, target)?.headSha ?? tipOf(repo, target));
  }
  /** Lets auto-merge act on what has just changed. */
  function settled<T>(result: T): T {
    for (const pull of openPulls(repo)) autoMergeIfReady(world, pull);
    return result;
  }
  return {
    push: (target, options = {}) =>
      typeof target === "number"
        ? pushToPull(world, pullRequest(target), options)
        : pushToBranch(world, repo, target, options),
    tipOf: (branch) => tipOf(repo, branch),
    setCheck: (target, name, state, options = {}) =>
      settled(setCheck(world, repo, { sha: shaOf(target), name, state }, options)),
    review: (number, state, { by = MAINTAINER, body = "" } = {}) =>
      settled(addReview(world, pullRequest(number), { state, body, author: by })),
    dismiss(review) {
      review.state = "dismissed";
      autoMergeIfReady(world, review.item);
    },
    openThread(number, body, { by = MAINTAINER, path = "README.md", line = 1 } = {}) {
      const thread = addThread(world, pullRequest(number), { path, line });
      addReply(world, thread, body, by);
      return thread;
    },
    reply: (thread, body, by = MAINTAINER) => addReply(world, thread, body, by),
    resolve(thread, by = MAINTAINER) {
      thread.resolvedBy = by;
      autoMergeIfReady(world, thread.item);
    },
    dequeue: (number, reason = "CI_FAILURE") => leaveQueue(world, pullRequest(number), reason, null),
  };
}

import { addReply } from "../../model/reviews.ts";
import { fullLogin } from "../../model/world.ts";
import { autoMergeIfReady } from "../../model/writes/merging.ts";
import { checkText, requirePush } from "../../model/writes/rules.ts";
import type { View } from "../view.ts";
import { mutation, nodeOf } from "./mutation.ts";

/** Mutations of review threads. */
export const reviewMutations: View<unknown> = {
  addPullRequestReviewThreadReply: mutation<{ pullRequestReviewThreadId: string; body: string }>(
    ({ pullRequestReviewThreadId, body }, context) => {
      const thread = nodeOf(context, pullRequestReviewThreadId, "PullRequestReviewThread");
      checkText("PullRequestReviewComment", { body });
      return { comment: addReply(context.world, thread, body, fullLogin(context.viewer)) };
    },
  ),
  resolveReviewThread: mutation<{ threadId: string }>(({ threadId }, context) => {
    const thread = nodeOf(context, threadId, "PullRequestReviewThread");
    requirePush(context, thread.item.repo);
    thread.resolvedBy = fullLogin(context.viewer);
    autoMergeIfReady(context.world, thread.item);
    return { thread };
  }),
};

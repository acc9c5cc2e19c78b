import { addReply, addReview } from "../../model/reviews.ts";
import { fullLogin } from "../../model/world.ts";
import { autoMergeIfReady } from "../../model/writes/merging.ts";
import { checkText, requirePush } from "../../model/writes/rules.ts";
import type { View } from "../view.ts";
import { mutation, nodeOf } from "./mutation.ts";

const VERDICTS = { APPROVE: "approved", REQUEST_CHANGES: "changes_requested", COMMENT: "commented" } as const;

/** Mutations of reviews and their threads. */
export const reviewMutations: View<unknown> = {
  addPullRequestReview: mutation<{ pullRequestId: string; body?: string | null; event?: string | null }>(
    ({ pullRequestId, body, event }, context) => {
      const pull = nodeOf(context, pullRequestId, "PullRequest");
      const state = VERDICTS[event as keyof typeof VERDICTS];
      if (!state) throw new Error("The sandbox does not model pending reviews");
      const fields = { state, body: body ?? "", author: fullLogin(context.viewer) };
      checkText("PullRequestReview", fields);
      const pullRequestReview = addReview(context.world, pull, fields);
      autoMergeIfReady(context.world, pull);
      return { pullRequestReview };
    },
  ),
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

import { associationOf, sameLogin } from "../../model/access.ts";
import { isoTime, webUrl } from "../../model/present.ts";
import type { Review, Thread, ThreadComment } from "../../model/review-records.ts";
import { isByWriter, isOutdated } from "../../model/reviews.ts";
import { connection, type PageArgs } from "../connection.ts";
import { actor, identity, type View } from "../view.ts";
import { commitOf } from "./commits.ts";

const remarkView: View<Review | ThreadComment> = {
  ...identity,
  createdAt: ({ createdAt }) => isoTime(createdAt),
  lastEditedAt: () => null,
  editor: () => null,
  isMinimized: () => false,
  reactionGroups: () => [],
  author: ({ author }, _args, context) => actor(context, author),
  authorAssociation: ({ author, item }, _args, { world }) => associationOf(world, author, item.repo),
  viewerDidAuthor: ({ author }, _args, { viewer }) => sameLogin(author, viewer.login),
};

/** PullRequestReview. */
export const reviewView: View<Review> = {
  ...remarkView,
  url: ({ item, id }) => `${webUrl(item)}#pullrequestreview-${id}`,
  state: ({ state }) => state.toUpperCase(),
  submittedAt: ({ createdAt }) => isoTime(createdAt),
  commit: ({ item, sha }) => commitOf(item.repo, sha),
  authorCanPushToRepository: (review, _args, { world }) => isByWriter(world, review),
};

/** PullRequestReviewThread. */
export const threadView: View<Thread> = {
  ...identity,
  isResolved: ({ resolvedBy }) => resolvedBy !== null,
  resolvedBy: ({ resolvedBy }, _args, context) => actor(context, resolvedBy),
  isOutdated,
  line: (thread) => (isOutdated(thread) ? null : thread.line),
  originalLine: ({ line }) => line,
  comments: ({ comments }, args: PageArgs, context) => connection(comments, args, context),
};

/** PullRequestReviewComment. */
export const threadCommentView: View<ThreadComment> = {
  ...remarkView,
  url: ({ item, id }) => `${webUrl(item)}#discussion_r${id}`,
  pullRequestReview: ({ review }) => review,
  state: () => "SUBMITTED",
};

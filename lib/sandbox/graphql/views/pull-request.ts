import { checksOf } from "../../model/checks.ts";
import { headRepo, tipOf } from "../../model/heads.ts";
import { type ChangedFile, ownChanges } from "../../model/history.ts";
import { isMergeable, mergeState, reviewDecision, rulesOf } from "../../model/merge-state.ts";
import { headBranch, headOwner, isoTime } from "../../model/present.ts";
import { isQueued } from "../../model/queue.ts";
import type { PullRequest } from "../../model/records.ts";
import { isByWriter, opinionsOf } from "../../model/reviews.ts";
import { connection, listConnection, type PageArgs } from "../connection.ts";
import { actor, type View } from "../view.ts";
import { commitOf, commitsOf, refOf, rollupOf } from "./commits.ts";
import { conversationView } from "./conversation.ts";

/** The source of a MergeQueueEntry, or null for a pull request that is not queued. */
export function queueEntryOf(pull: PullRequest): object | null {
  if (!isQueued(pull)) return null;
  const entered = pull.queueEvents.at(-1);
  return {
    id: `MergeQueueEntry_${entered?.id}`,
    position: pull.repo.queue.indexOf(pull) + 1,
    state: "AWAITING_CHECKS",
    enqueuedAt: isoTime(entered?.createdAt),
    pullRequest: pull,
  };
}

function changesOf({ repo, base, headSha }: PullRequest): ChangedFile[] {
  return ownChanges(repo, tipOf(repo, base), headSha);
}

/** PullRequest. */
export const pullRequestView: View<PullRequest> = {
  ...conversationView,
  isDraft: ({ draft }) => draft,
  merged: ({ state }) => state === "merged",
  mergedAt: ({ state, closedAt }) => (state === "merged" ? isoTime(closedAt) : null),
  headRefName: headBranch,
  headRef: (pull) => ({
    ...refOf(pull.repo, headBranch(pull)),
    target: () => commitOf(pull.repo, pull.headSha),
  }),
  headRefOid: ({ headSha }) => headSha,
  baseRefName: ({ base }) => base,
  isCrossRepository: (pull) => headOwner(pull) !== pull.repo.owner,
  headRepositoryOwner: (pull, _args, context) => actor(context, headOwner(pull)),
  headRepository: (pull) => headRepo(pull) ?? null,
  maintainerCanModify: () => false,
  // The sandbox compares whole files, so each counts as one line.
  additions: (pull) => changesOf(pull).filter(({ status }) => status !== "removed").length,
  deletions: (pull) => changesOf(pull).filter(({ status }) => status !== "added").length,
  reviewRequests: ({ requestedReviewers }, args: PageArgs, context) =>
    listConnection(
      requestedReviewers.map((login) => ({ requestedReviewer: actor(context, login) })),
      args,
    ),
  baseRef: ({ repo, base }) => refOf(repo, base),
  baseRefOid: ({ repo, base }) => tipOf(repo, base),
  commits: (pull, args: PageArgs) => listConnection(commitsOf(pull), args),
  statusCheckRollup: (pull) => rollupOf(checksOf(pull)),
  mergeable: (pull, _args, { world }) => {
    const mergeable = isMergeable(world, pull);
    if (mergeable === null) return "UNKNOWN";
    return mergeable ? "MERGEABLE" : "CONFLICTING";
  },
  mergeStateStatus: (pull, _args, { world }) => mergeState(world, pull).toUpperCase(),
  reviewDecision: (pull, _args, { world }) => reviewDecision(world, pull)?.toUpperCase(),
  reviews: ({ reviews }, args: PageArgs & { states?: string[] | null }, context) =>
    connection(
      reviews.filter(({ state }) => args.states?.includes(state.toUpperCase()) ?? true),
      args,
      context,
    ),
  latestOpinionatedReviews: (pull, args: PageArgs & { writersOnly?: boolean | null }, context) =>
    connection(
      opinionsOf(pull).filter((review) => !args.writersOnly || isByWriter(context.world, review)),
      args,
      context,
    ),
  reviewThreads: ({ threads }, args: PageArgs, context) => connection(threads, args, context),
  isMergeQueueEnabled: (pull) => rulesOf(pull).mergeQueue,
  isInMergeQueue: isQueued,
  mergeQueueEntry: queueEntryOf,
  mergedBy: ({ mergedWith }, _args, context) => actor(context, mergedWith?.by),
  autoMergeRequest: ({ autoMerge }, _args, context) =>
    autoMerge && {
      enabledAt: isoTime(autoMerge.at),
      enabledBy: actor(context, autoMerge.by),
      mergeMethod: autoMerge.method.toUpperCase(),
    },
  closingIssuesReferences: ({ closes }, args: PageArgs, context) => connection(closes, args, context),
};

import { headBranch, headOwner, isoTime, mergeState } from "../../model/present.ts";
import type { PullRequest } from "../../model/records.ts";
import { connection, type PageArgs } from "../connection.ts";
import { actor, type View } from "../view.ts";
import { conversationView } from "./conversation.ts";

/** PullRequest. */
export const pullRequestView: View<PullRequest> = {
  ...conversationView,
  isDraft: ({ draft }) => draft,
  merged: ({ state }) => state === "merged",
  mergedAt: ({ state, closedAt }) => (state === "merged" ? isoTime(closedAt) : null),
  headRefName: headBranch,
  headRefOid: ({ headSha }) => headSha,
  baseRefName: ({ base }) => base,
  isCrossRepository: (pull) => headOwner(pull) !== pull.repo.owner,
  headRepositoryOwner: (pull, _args, context) => actor(context, headOwner(pull)),
  statusCheckRollup: ({ checks }) => (checks === "none" ? null : { state: checks.toUpperCase() }),
  mergeable: ({ conflicts }) => (conflicts ? "CONFLICTING" : "MERGEABLE"),
  mergeStateStatus: (pull) => mergeState(pull).toUpperCase(),
  mergedBy: ({ mergedWith }, _args, context) => actor(context, mergedWith?.by),
  autoMergeRequest: ({ autoMerge }, _args, context) =>
    autoMerge && {
      enabledAt: isoTime(autoMerge.at),
      enabledBy: actor(context, autoMerge.by),
      mergeMethod: autoMerge.method.toUpperCase(),
    },
  closingIssuesReferences: ({ closes }, args: PageArgs, context) => connection(closes, args, context),
};

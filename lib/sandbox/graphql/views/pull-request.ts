import { isoTime } from "../../model/present.ts";
import type { PullRequest } from "../../model/records.ts";
import { connection, type PageArgs } from "../connection.ts";
import type { View } from "../view.ts";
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
  isCrossRepository: ({ head, repo }) => head.includes(":") && !head.startsWith(`${repo.owner}:`),
  closingIssuesReferences: ({ closes }, args: PageArgs, context) => connection(closes, args, context),
};

/** The head's branch, without its owner. */
export function headBranch({ head }: PullRequest): string {
  return head.slice(head.indexOf(":") + 1);
}

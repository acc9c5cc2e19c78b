import { canSee } from "../../model/access.ts";
import { countOpen, subIssueProgress } from "../../model/present.ts";
import type { Issue } from "../../model/records.ts";
import { connection, type PageArgs } from "../connection.ts";
import type { View } from "../view.ts";
import { conversationView } from "./conversation.ts";

/** Issue. */
export const issueView: View<Issue> = {
  ...conversationView,
  stateReason: ({ stateReason }) => stateReason?.toUpperCase(),
  isPinned: ({ pinned }) => pinned,
  issueType: () => null,
  parent: ({ parent }, _args, { viewer }) => (parent && canSee(viewer, parent) ? parent : null),
  subIssues: ({ subIssues }, args: PageArgs, context) => connection(subIssues, args, context),
  subIssuesSummary: subIssueProgress,
  blockedBy: ({ blockedBy }, args: PageArgs, context) => connection(blockedBy, args, context),
  blocking: ({ blocking }, args: PageArgs, context) => connection(blocking, args, context),
  issueDependenciesSummary: ({ blockedBy, blocking }) => ({
    blockedBy: countOpen(blockedBy),
    totalBlockedBy: blockedBy.length,
    blocking: countOpen(blocking),
    totalBlocking: blocking.length,
  }),
  closedByPullRequestsReferences: ({ closedBy }, args: PageArgs & { includeClosedPrs?: boolean }, context) =>
    connection(
      closedBy.filter(({ state }) => args.includeClosedPrs || state === "open"),
      args,
      context,
    ),
};

import type { GraphQLResolveInfo } from "graphql";
import type { Entity } from "../model/records.ts";
import { isConnection } from "./connection.ts";
import type { Context, View } from "./view.ts";
import { checkRunView, commitView, rollupView, statusView } from "./views/commits.ts";
import { commentView, editView, eventView } from "./views/conversation.ts";
import { issueView } from "./views/issue.ts";
import { pullRequestView } from "./views/pull-request.ts";
import { labelView, repositoryView, userView } from "./views/repository.ts";
import { reviewView, threadCommentView, threadView } from "./views/reviews.ts";
import { mutationView, queryView } from "./views/roots.ts";

const VIEWS: Readonly<Record<string, View<never>>> = {
  Query: queryView,
  Mutation: mutationView,
  User: userView,
  Bot: userView,
  Repository: repositoryView,
  Label: labelView,
  Issue: issueView,
  PullRequest: pullRequestView,
  IssueComment: commentView,
  UserContentEdit: editView,
  LabeledEvent: eventView,
  UnlabeledEvent: eventView,
  RenamedTitleEvent: eventView,
  ConvertToDraftEvent: eventView,
  ReadyForReviewEvent: eventView,
  AddedToMergeQueueEvent: eventView,
  RemovedFromMergeQueueEvent: eventView,
  Commit: commitView,
  StatusCheckRollup: rollupView,
  CheckRun: checkRunView,
  StatusContext: statusView,
  PullRequestReview: reviewView,
  PullRequestReviewThread: threadView,
  PullRequestReviewComment: threadCommentView,
};

/** Resolves any field. One the sandbox does not model is an error, since a null would pass for an answer. */
export function resolveField(
  source: Record<string, unknown>,
  args: unknown,
  context: Context,
  info: GraphQLResolveInfo,
): unknown {
  const { parentType, fieldName, returnType } = info;
  const resolver = VIEWS[parentType.name]?.[fieldName];
  if (resolver) {
    if (isConnection(returnType)) context.request.connections++;
    return resolver(source as never, args as never, context);
  }
  const value = source[fieldName];
  if (value === undefined) throw new Error(`The sandbox does not model ${parentType.name}.${fieldName}`);
  return typeof value === "function" ? value() : value;
}

/** Names the type behind an interface or union. */
export function resolveType(entity: Entity): string {
  return entity.type;
}

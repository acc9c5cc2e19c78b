import type { Issue, Item, StateReason } from "../../model/records.ts";
import {
  createComment,
  createIssue,
  type ItemFields,
  transferIssue,
  updateComment,
  updateItem,
} from "../../model/writes/issues.ts";
import { linkBlocker } from "../../model/writes/links.ts";
import { invalid, requirePush } from "../../model/writes/rules.ts";
import { addAssignees, addLabels, removeAssignees, removeLabels } from "../../model/writes/triage.ts";
import { unresolved } from "../errors.ts";
import type { Context, View } from "../view.ts";
import { mutation, nodeOf } from "./mutation.ts";

const MOST_PINNED = 3;

/** The fields that the inputs of issues and pull requests share. */
export interface IssueInput {
  title?: string | null;
  body?: string | null;
  labelIds?: string[] | null;
  assigneeIds?: string[] | null;
}

/** Mutations of issues, comments, labels and assignees. */
export const issueMutations: View<unknown> = {
  createIssue: mutation<IssueInput & { repositoryId: string; title: string }>((input, context) => {
    const repo = nodeOf(context, input.repositoryId, "Repository");
    return { issue: createIssue(context, repo, { ...fieldsOf(context, repo, input), title: input.title }) };
  }),

  updateIssue: mutation<IssueInput & { id: string; state?: string | null }>((input, context) => {
    const issue = nodeOf(context, input.id, "Issue");
    const state = input.state?.toLowerCase() as Issue["state"] | undefined;
    updateItem(context, issue, { ...fieldsOf(context, issue.repo, input), state });
    return { issue };
  }),

  closeIssue: mutation<{ issueId: string; stateReason?: string | null }>((input, context) => {
    const issue = nodeOf(context, input.issueId, "Issue");
    const stateReason = input.stateReason?.toLowerCase() as StateReason | undefined;
    updateItem(context, issue, { state: "closed", stateReason });
    return { issue };
  }),

  reopenIssue: mutation<{ issueId: string }>(({ issueId }, context) => {
    const issue = nodeOf(context, issueId, "Issue");
    updateItem(context, issue, { state: "open" });
    return { issue };
  }),

  addBlockedBy: mutation<{ issueId: string; blockingIssueId: string }>((input, context) => {
    const issue = nodeOf(context, input.issueId, "Issue");
    const blockingIssue = nodeOf(context, input.blockingIssueId, "Issue");
    linkBlocker(context, issue, blockingIssue);
    return { issue, blockingIssue };
  }),

  pinIssue: pinning(true),
  unpinIssue: pinning(false),

  transferIssue: mutation<{ issueId: string; repositoryId: string; createLabelsIfMissing?: boolean | null }>(
    (input, context) => {
      const issue = nodeOf(context, input.issueId, "Issue");
      const target = nodeOf(context, input.repositoryId, "Repository");
      transferIssue(context, issue, target, input.createLabelsIfMissing ?? false);
      return { issue };
    },
  ),

  addComment: mutation<{ subjectId: string; body: string }>(({ subjectId, body }, context) => {
    const subject = itemOf(context, subjectId);
    return { subject, commentEdge: { node: createComment(context, subject, body) } };
  }),

  updateIssueComment: mutation<{ id: string; body: string }>(({ id, body }, context) => {
    const issueComment = nodeOf(context, id, "IssueComment");
    updateComment(context, issueComment, body);
    return { issueComment };
  }),

  addLabelsToLabelable: labelling(addLabels),
  removeLabelsFromLabelable: labelling(removeLabels),
  addAssigneesToAssignable: assigning(addAssignees),
  removeAssigneesFromAssignable: assigning(removeAssignees),

  replaceActorsForAssignable: mutation<{
    assignableId: string;
    actorIds?: string[] | null;
    actorLogins?: string[] | null;
  }>(({ assignableId, actorIds, actorLogins }, context) => {
    const assignable = itemOf(context, assignableId);
    requirePush(context, assignable.repo);
    const { assignees } = fieldsOf(context, assignable.repo, { assigneeIds: actorIds });
    updateItem(context, assignable, { assignees: assignees ?? actorLogins ?? [] });
    return { assignable };
  }),
};

function pinning(pinned: boolean): View<unknown>[string] {
  return mutation<{ issueId: string }>(({ issueId }, context) => {
    const issue = nodeOf(context, issueId, "Issue");
    requirePush(context, issue.repo);
    const others = [...issue.repo.items.values()].filter(
      (item) => item !== issue && item.type === "Issue" && item.pinned,
    );
    if (pinned && others.length >= MOST_PINNED)
      invalid("Issue", `Maximum ${MOST_PINNED} pinned issues per repository`);
    issue.pinned = pinned;
    return { issue };
  });
}

function labelling(write: typeof addLabels): View<unknown>[string] {
  return mutation<{ labelableId: string; labelIds: string[] }>(({ labelableId, labelIds }, context) => {
    const labelable = itemOf(context, labelableId);
    write(context, labelable, fieldsOf(context, labelable.repo, { labelIds }).labels ?? []);
    return { labelable };
  });
}

function assigning(write: typeof addAssignees): View<unknown>[string] {
  return mutation<{ assignableId: string; assigneeIds: string[] }>(
    ({ assignableId, assigneeIds }, context) => {
      const assignable = itemOf(context, assignableId);
      write(context, assignable, fieldsOf(context, assignable.repo, { assigneeIds }).assignees ?? []);
      return { assignable };
    },
  );
}

function itemOf(context: Context, id: string): Item {
  return nodeOf(context, id, "Issue", "PullRequest");
}

/** What an input asks to set, with its ids turned into names. */
export function fieldsOf(
  context: Context,
  repo: Item["repo"],
  { title, body, labelIds, assigneeIds }: IssueInput,
): ItemFields {
  const labels = labelIds?.map((id) => {
    const label = nodeOf(context, id, "Label");
    if (label.repo !== repo)
      throw unresolved(`a Label of ${repo.nameWithOwner} with the global id of '${id}'.`);
    return label.name;
  });
  return {
    title,
    body,
    labels,
    assignees: assigneeIds?.map((id) => nodeOf(context, id, "User", "Bot").login),
  };
}

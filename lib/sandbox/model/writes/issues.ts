import { hasName } from "../../../core/names.ts";
import { canPush, sameLogin, type Visit } from "../access.ts";
import { addComment, closeItem, editBody, labelNamed, moveIssue, reopenItem, retitle } from "../changes.ts";
import type { Comment, Issue, Item, Repo, StateReason } from "../records.ts";
import { seedIssue } from "../seed.ts";
import { fullLogin } from "../world.ts";
import { requireReopenable } from "./pulls.ts";
import { checkText, invalid, requireEditor, requirePush } from "./rules.ts";
import { addAssignees, addLabels, removeAssignees, removeLabels } from "./triage.ts";

/** What a write may set. Lists replace what was there, and a missing field stays. */
export interface ItemFields {
  title?: string | null;
  body?: string | null;
  labels?: readonly string[];
  assignees?: readonly string[];
  state?: Issue["state"];
  stateReason?: StateReason;
}

/** Opens an issue. Without push access its labels and assignees are dropped silently. */
export function createIssue(visit: Visit, repo: Repo, fields: ItemFields & { title: string }): Issue {
  const { world, viewer } = visit;
  checkText("Issue", fields);
  const issue = seedIssue(world, repo, {
    title: fields.title,
    body: fields.body ?? "",
    author: fullLogin(viewer),
    createdAt: world.clock.now(),
  });
  replaceLists(visit, issue, fields);
  return issue;
}

/** Edits an issue or pull request. Without push access labels and assignees are ignored. */
export function updateItem(visit: Visit, item: Item, fields: ItemFields): void {
  const { world, viewer } = visit;
  const { title, body, state, stateReason } = fields;
  requireEditor(visit, item);
  checkText(item.type, fields);
  if (state === "open" && item.type === "PullRequest") requireReopenable(item);
  if (title != null) retitle(world, item, title, fullLogin(viewer));
  if (body != null && body !== item.body) editBody(world, item, body, fullLogin(viewer));
  replaceLists(visit, item, fields);
  if (state === "closed") closeItem(world, item, stateReason);
  if (state === "open") reopenItem(world, item);
}

/** Comments, which anyone who can read may do. */
export function createComment({ world, viewer }: Visit, item: Item, body: string): Comment {
  checkComment(body);
  return addComment(world, item, body, fullLogin(viewer));
}

/** Edits a comment. */
export function updateComment(visit: Visit, comment: Comment, body: string): void {
  requireEditor(visit, comment);
  checkComment(body);
  if (body !== comment.body) editBody(visit.world, comment, body, fullLogin(visit.viewer));
}

/** Moves an issue to another repository of the same owner. */
export function transferIssue(visit: Visit, issue: Issue, target: Repo, createLabels: boolean): void {
  requirePush(visit, issue.repo);
  requirePush(visit, target);
  if (target === issue.repo) invalid("Issue", "New repository must be different from the current repository");
  if (!sameLogin(target.owner, issue.repo.owner))
    invalid("Issue", "New repository must have the same owner as the current repository");
  if (issue.repo.private && !target.private)
    invalid("Issue", "Old issue cannot be transferred from private repository to public repository");
  if (createLabels) for (const name of issue.labels) labelNamed(visit.world, target, name);
  moveIssue(visit.world, issue, target);
}

function checkComment(body: string): void {
  if (body.trim() === "") invalid("IssueComment", "Body cannot be blank", "body");
  checkText("IssueComment", { body });
}

function replaceLists(visit: Visit, item: Item, { labels, assignees }: ItemFields): void {
  if (!canPush(visit.viewer, item.repo)) return;
  if (labels) {
    const unwanted = item.labels.filter((name) => !hasName(labels, name));
    removeLabels(visit, item, unwanted);
    addLabels(visit, item, labels);
  }
  if (assignees) {
    const unwanted = item.assignees.filter((login) => !assignees.some((other) => sameLogin(login, other)));
    removeAssignees(visit, item, unwanted);
    addAssignees(visit, item, assignees);
  }
}

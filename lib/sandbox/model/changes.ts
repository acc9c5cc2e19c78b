// Every change that leaves history, so that test set-up and the API's writes agree.

import { hasName, sameName } from "../../core/names.ts";
import { sameLogin } from "./access.ts";
import { announceTip, tipOf } from "./heads.ts";
import { leaveQueue } from "./queue.ts";
import type {
  Comment,
  DraftEvent,
  Edit,
  Issue,
  Item,
  Label,
  LabelEvent,
  MergeMethod,
  PullRequest,
  Rename,
  Repo,
  StateReason,
} from "./records.ts";
import { register, repoNamed, reregister, type World } from "./world.ts";

const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:([\w.-]+\/[\w.-]+)?#|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/)(\d+)\b/gi;

/** Finds a label in any letter case, creating it if there is none. */
export function labelNamed(world: World, repo: Repo, name: string): Label {
  let label = repo.labels.get(name.toLowerCase());
  if (!label) {
    label = register<Label>(world, { type: "Label", repo, name, color: "ededed", description: null });
    repo.labels.set(name.toLowerCase(), label);
  }
  return label;
}

/** Puts a label on, unless it is on. */
export function addLabel(
  world: World,
  item: Item,
  name: string,
  actor: string | null,
  at: number = world.clock.now(),
): void {
  if (hasName(item.labels, name)) return;
  const label = labelNamed(world, item.repo, name);
  remember(item, at);
  item.labels.push(label.name);
  item.labelEvents.push(
    register<LabelEvent>(world, { type: "LabeledEvent", item, label, actor, createdAt: at }),
  );
}

/** Takes a label off, if it is on. */
export function removeLabel(world: World, item: Item, name: string, actor: string | null): void {
  if (!hasName(item.labels, name)) return;
  const label = labelNamed(world, item.repo, name);
  const createdAt = world.clock.now();
  remember(item, createdAt);
  item.labels = item.labels.filter((other) => !sameName(other, name));
  item.labelEvents.push(
    register<LabelEvent>(world, { type: "UnlabeledEvent", item, label, actor, createdAt }),
  );
}

/** Adds a comment. */
export function addComment(
  world: World,
  item: Item,
  body: string,
  author: string | null,
  at: number = world.clock.now(),
): Comment {
  const comment = register<Comment>(world, {
    type: "IssueComment",
    item,
    body,
    author,
    createdAt: at,
    edits: [],
  });
  item.comments.push(comment);
  item.updatedAt = at;
  return comment;
}

/** Replaces a body. As on GitHub, the first edit also records the original. */
export function editBody(world: World, post: Item | Comment, body: string, editor: string | null): void {
  const item = post.type === "IssueComment" ? post.item : post;
  const record = (by: string | null, editedAt: number) =>
    post.edits.push(
      register<Edit>(world, { type: "UserContentEdit", item, body: post.body, editor: by, editedAt }),
    );
  if (post.edits.length === 0) record(post.author, post.createdAt);
  post.body = body;
  item.updatedAt = world.clock.now();
  record(editor, item.updatedAt);
  if (post.type === "PullRequest") linkClosedIssues(world, post);
}

/** Replaces a title. As on GitHub, this is an event of the timeline and no edit: `lastEditedAt` stays. */
export function retitle(world: World, item: Item, title: string, actor: string | null): void {
  if (title === item.title) return;
  const titles = { previousTitle: item.title, currentTitle: title };
  amend(world, item, { title });
  item.renames.push(
    register<Rename>(world, { type: "RenamedTitleEvent", item, ...titles, actor, createdAt: item.updatedAt }),
  );
}

/** Sets fields that keep no history of their own. */
export function amend<T extends Item>(world: World, item: T, fields: Partial<T>): void {
  Object.assign(item, fields, { updatedAt: world.clock.now() });
}

/** Assigns someone, unless they are assigned. */
export function assign(world: World, item: Item, login: string): void {
  if (item.assignees.some((other) => sameLogin(other, login))) return;
  amend(world, item, { assignees: [...item.assignees, login] });
}

/** Unassigns someone, if they are assigned. */
export function unassign(world: World, item: Item, login: string): void {
  const assignees = item.assignees.filter((other) => !sameLogin(other, login));
  if (assignees.length < item.assignees.length) amend(world, item, { assignees });
}

/** Closes an issue or pull request, if it is open. */
export function closeItem(world: World, item: Item, reason: StateReason = "completed"): void {
  if (item.state !== "open") return;
  item.closedAt = world.clock.now();
  remember(item, item.closedAt);
  if (item.type === "Issue") item.stateReason = reason;
  // A closed pull request no longer follows its branch, so its head is read one last time.
  else amend(world, item, { autoMerge: null, headSha: item.headSha });
  item.state = "closed";
  if (item.type === "PullRequest") leaveQueue(world, item, "CLOSED", null);
}

/** Reopens an issue or pull request, if it is closed and not merged. */
export function reopenItem(world: World, item: Item): void {
  if (item.state !== "closed") return;
  remember(item, world.clock.now());
  item.state = "open";
  item.closedAt = null;
  if (item.type === "Issue") item.stateReason = "reopened";
}

/** Merges a pull request, if it is open, and closes the issues it closes. False if git or `onMerge` refuses. */
export function merge(world: World, pull: PullRequest, method: MergeMethod, by: string | null): boolean {
  if (pull.state !== "open") return true;
  // Read first, since the hook may move or delete the branch.
  const { headSha, repo, base } = pull;
  const tip = tipOf(repo, base);
  if (repo.history.conflicts(tip, headSha).length > 0) return false;
  try {
    repo.onMerge?.(pull);
  } catch {
    return false;
  }
  if (tipOf(repo, base) === tip) {
    const facts = { parents: [tip, headSha], by: by ?? "ghost", at: world.clock.now() };
    repo.history.moveTip(base, repo.history.commit(facts, {}));
  }
  leaveQueue(world, pull, "MERGE", by);
  closeItem(world, pull);
  amend(world, pull, { state: "merged", headSha, mergedWith: { method, by } });
  // The default branch may have changed since the issues were linked.
  if (pull.base === pull.repo.defaultBranch) for (const issue of pull.closes) closeItem(world, issue);
  announceTip(world, repo, base, by);
  return true;
}

/** Makes a pull request a draft, which turns auto-merge off, or marks it ready, unless it is so. */
export function changeDraft(world: World, pull: PullRequest, draft: boolean, actor: string | null): void {
  if (pull.draft === draft) return;
  amend(world, pull, { draft, autoMerge: null });
  const type = draft ? "ConvertToDraftEvent" : "ReadyForReviewEvent";
  pull.draftEvents.push(register<DraftEvent>(world, { type, item: pull, actor, createdAt: pull.updatedAt }));
  if (draft) leaveQueue(world, pull, "MANUAL", actor);
  else pull.repo.onReady?.(pull);
}

/** Moves an issue. As on GitHub it gets a new number and id, and loses labels that the target lacks. */
export function moveIssue(world: World, issue: Issue, repo: Repo): void {
  issue.repo.items.delete(issue.number);
  issue.repo.transferred.set(issue.number, issue);
  const labels = issue.labels.flatMap((name) => repo.labels.get(name.toLowerCase())?.name ?? []);
  amend(world, issue, { repo, number: ++repo.lastNumber, labels, past: [] });
  reregister(world, issue);
  repo.items.set(issue.number, issue);
}

/** Links a blocker. As on GitHub, `updatedAt` stays. */
export function addBlocker(issue: Issue, blocker: Issue): void {
  if (issue.blockedBy.includes(blocker)) return;
  issue.blockedBy.push(blocker);
  blocker.blocking.push(issue);
}

/** Unlinks a blocker. */
export function removeBlocker(issue: Issue, blocker: Issue): void {
  issue.blockedBy = issue.blockedBy.filter((other) => other !== blocker);
  blocker.blocking = blocker.blocking.filter((other) => other !== issue);
}

/** Takes an issue from its parent, if it has one. */
export function removeFromParent(child: Issue): void {
  if (child.parent) child.parent.subIssues = child.parent.subIssues.filter((other) => other !== child);
  child.parent = null;
}

/** Makes a parentless issue a sub-issue. */
export function addSubIssue(parent: Issue, child: Issue): void {
  child.parent = parent;
  parent.subIssues.push(child);
}

/** Links a pull request to the issues its body closes, if it is aimed at the default branch. */
export function linkClosedIssues(world: World, pull: PullRequest): void {
  for (const issue of pull.closes) issue.closedBy = issue.closedBy.filter((other) => other !== pull);
  pull.closes = [];
  if (pull.base !== pull.repo.defaultBranch) return;
  for (const [, named, linked, number] of pull.body.matchAll(CLOSING)) {
    const repo = repoNamed(world, named ?? linked ?? pull.repo.nameWithOwner);
    const issue = repo?.items.get(Number(number));
    if (issue?.type !== "Issue" || pull.closes.includes(issue)) continue;
    pull.closes.push(issue);
    issue.closedBy.push(pull);
  }
}

function remember(item: Item, until: number): void {
  item.past.push({ until, state: item.state, labels: [...item.labels] });
  item.updatedAt = until;
}

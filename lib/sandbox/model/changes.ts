// Every change that leaves history, so that test set-up and the API's writes agree.
import type {
  Comment,
  Edit,
  Issue,
  Item,
  Label,
  LabelEvent,
  PullRequest,
  Repo,
  StateReason,
} from "./records.ts";
import { register, type World } from "./world.ts";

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

/** Whether a list of label names holds one, in any letter case. */
export function hasLabel(labels: readonly string[], name: string): boolean {
  const wanted = name.toLowerCase();
  return labels.some((label) => label.toLowerCase() === wanted);
}

/** Puts a label on, unless it is on. */
export function addLabel(
  world: World,
  item: Item,
  name: string,
  actor: string | null,
  at: number = world.clock.now(),
): void {
  if (hasLabel(item.labels, name)) return;
  const label = labelNamed(world, item.repo, name);
  remember(item, at);
  item.labels.push(label.name);
  item.labelEvents.push(
    register<LabelEvent>(world, { type: "LabeledEvent", item, label, actor, createdAt: at }),
  );
}

/** Takes a label off, if it is on. */
export function removeLabel(world: World, item: Item, name: string, actor: string | null): void {
  if (!hasLabel(item.labels, name)) return;
  const label = labelNamed(world, item.repo, name);
  const createdAt = world.clock.now();
  remember(item, createdAt);
  item.labels = item.labels.filter((other) => !hasLabel([other], name));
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
  const comment = register<Comment>(world, { type: "IssueComment", item, body, author, createdAt: at });
  item.comments.push(comment);
  item.updatedAt = at;
  return comment;
}

/** Replaces a body. As on GitHub, the first edit also records the original. */
export function editBody(world: World, item: Item, body: string, editor: string | null): void {
  const record = (by: string | null, editedAt: number) =>
    item.edits.push(
      register<Edit>(world, { type: "UserContentEdit", item, body: item.body, editor: by, editedAt }),
    );
  if (item.edits.length === 0) record(item.author, item.createdAt);
  item.body = body;
  item.updatedAt = world.clock.now();
  record(editor, item.updatedAt);
  if (item.type === "PullRequest") linkClosedIssues(world, item);
}

/** Closes an issue or pull request, if it is open. */
export function closeItem(world: World, item: Item, reason: StateReason = "completed"): void {
  if (item.state !== "open") return;
  item.closedAt = world.clock.now();
  remember(item, item.closedAt);
  item.state = "closed";
  if (item.type === "Issue") item.stateReason = reason;
}

/** Links a blocker. As on GitHub, `updatedAt` stays. */
export function addBlocker(issue: Issue, blocker: Issue): void {
  if (issue.blockedBy.includes(blocker)) return;
  issue.blockedBy.push(blocker);
  blocker.blocking.push(issue);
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
    const repo = world.repos.get((named ?? linked ?? pull.repo.nameWithOwner).toLowerCase());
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

import type { Visit } from "../access.ts";
import { addBlocker, addSubIssue, removeBlocker, removeFromParent } from "../changes.ts";
import type { Issue } from "../records.ts";
import { invalid, Refusal, requirePush } from "./rules.ts";

const MAX_LINKS = 50;
const MAX_SUB_ISSUES = 100;

/** Links a blocker. Cycles of one or two are refused, and longer ones accepted. */
export function linkBlocker(visit: Visit, issue: Issue, blocker: Issue): void {
  requirePush(visit, issue.repo);
  if (issue.blockedBy.includes(blocker)) invalid("Issue", "Target issue has already been taken");
  if (issue === blocker || blocker.blockedBy.includes(issue))
    invalid("Issue", "This dependency would create a cycle");
  if (Math.max(issue.blockedBy.length, blocker.blocking.length) >= MAX_LINKS)
    invalid("Issue", `An issue cannot have more than ${MAX_LINKS} dependencies of one kind`);
  addBlocker(issue, blocker);
}

/** Unlinks a blocker that is linked. */
export function unlinkBlocker(visit: Visit, issue: Issue, blocker: Issue): void {
  requirePush(visit, issue.repo);
  if (!issue.blockedBy.includes(blocker)) throw new Refusal(404, "Not Found");
  removeBlocker(issue, blocker);
}

/** Adds a sub-issue, taking it from another parent only if asked to. */
export function linkSubIssue(visit: Visit, parent: Issue, child: Issue, replaceParent: boolean): void {
  requirePush(visit, parent.repo);
  if (child.parent === parent) invalid("Issue", "Issue may not contain duplicate sub-issues");
  if (child.parent && !replaceParent) invalid("Issue", "Sub issue may only have one parent");
  for (let above: Issue | null = parent; above; above = above.parent)
    if (above === child) invalid("Issue", "Sub issue may not create a circular dependency");
  if (parent.subIssues.length >= MAX_SUB_ISSUES)
    invalid("Issue", `Parent cannot have more than ${MAX_SUB_ISSUES} sub-issues`);
  removeFromParent(child);
  addSubIssue(parent, child);
}

/** Takes a sub-issue from its parent. */
export function unlinkSubIssue(visit: Visit, parent: Issue, child: Issue): void {
  requirePush(visit, parent.repo);
  if (child.parent !== parent) throw new Refusal(404, "Not Found");
  removeFromParent(child);
}

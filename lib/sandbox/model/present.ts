// What REST and GraphQL show alike.
import type { Comment, Issue, Item, PullRequest, Repo } from "./records.ts";

/** A time as GitHub writes it, in whole seconds. */
export function isoTime(ms: number | null | undefined): string | null {
  return ms == null ? null : `${new Date(ms).toISOString().slice(0, 19)}Z`;
}

/** Where a browser would find something. */
export function webUrl(entity: Repo | Item | Comment): string {
  if (entity.type === "Repository") return `https://github.com/${entity.nameWithOwner}`;
  if (entity.type === "IssueComment") return `${webUrl(entity.item)}#issuecomment-${entity.id}`;
  return `${webUrl(entity.repo)}/${entity.type === "Issue" ? "issues" : "pull"}/${entity.number}`;
}

/** How many of some issues are open. */
export function countOpen(issues: readonly Issue[]): number {
  return issues.filter(({ state }) => state === "open").length;
}

/** How far along an issue's sub-issues are. */
export function subIssueProgress({ subIssues }: Issue): {
  total: number;
  completed: number;
  percentCompleted: number;
} {
  const total = subIssues.length;
  const completed = total - countOpen(subIssues);
  return { total, completed, percentCompleted: total && Math.floor((100 * completed) / total) };
}

/** When a comment was last written to. */
export function commentUpdatedAt({ edits, createdAt }: Comment): number {
  return edits.at(-1)?.editedAt ?? createdAt;
}

/** The head's branch, without its owner. */
export function headBranch({ head }: Pick<PullRequest, "head">): string {
  return head.slice(head.indexOf(":") + 1);
}

/** The owner of the repository that holds the head. */
export function headOwner({ head, repo }: Pick<PullRequest, "head" | "repo">): string {
  return head.includes(":") ? head.slice(0, head.indexOf(":")) : repo.owner;
}

/** The head as `owner:branch`. */
export function headLabel(pull: Pick<PullRequest, "head" | "repo">): string {
  return `${headOwner(pull)}:${headBranch(pull)}`;
}

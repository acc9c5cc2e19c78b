// What GitHub demands of a write, in either API. A write checks everything before it changes anything.
import { canPush, sameLogin, type Visit } from "../access.ts";
import type { Comment, Item, Repo } from "../records.ts";

const MAX_LENGTH = { title: 256, body: 65_536 };

interface Detail {
  readonly resource: string;
  readonly code: string;
  readonly field?: string;
}

/** Thrown to turn a request down. `status` and `detail` are REST's; GraphQL derives its error from them. */
export class Refusal extends Error {
  readonly status: number;
  readonly detail?: Detail;

  constructor(status: number, message: string, detail?: Detail) {
    super(message);
    this.status = status;
    this.detail = detail;
  }
}

/** Refuses with "Validation Failed". */
export function invalid(resource: string, message: string, field?: string, code = "custom"): never {
  throw new Refusal(422, message, { resource, code, field });
}

/** Refuses a viewer without push access. */
export function requirePush(visit: Visit, repo: Repo): void {
  if (!canPush(visit.viewer, repo)) throw inaccessible(visit);
}

/** The refusal of a token that lacks a permission. */
export function inaccessible({ viewer }: Visit): Refusal {
  const holder = viewer.type === "Bot" ? "integration" : "personal access token";
  return new Refusal(403, `Resource not accessible by ${holder}`);
}

/** Refuses a repository that has no commits. */
export function requireContents(repo: Repo): void {
  if (repo.empty) throw new Refusal(409, "Git Repository is empty.");
}

/** Refuses a viewer who neither wrote a post nor has push access. */
export function requireEditor(visit: Visit, post: Item | Comment): void {
  if (sameLogin(post.author, visit.viewer.login)) return;
  requirePush(visit, post.type === "IssueComment" ? post.item.repo : post.repo);
}

/** Refuses a blank title, and a title or body that is too long. */
export function checkText(resource: string, texts: { title?: string | null; body?: string | null }): void {
  if (texts.title?.trim() === "") invalid(resource, "title can't be blank", "title", "missing_field");
  for (const field of ["title", "body"] as const) {
    const max = MAX_LENGTH[field];
    if ([...(texts[field] ?? "")].length > max)
      invalid(resource, `${field} is too long (maximum is ${max} characters)`, field);
  }
}

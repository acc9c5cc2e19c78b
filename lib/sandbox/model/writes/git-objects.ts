import type { Visit } from "../access.ts";
import { shaAfter } from "../changes.ts";
import type { Commit, Repo } from "../records.ts";
import { Refusal, requireContents, requirePush } from "./rules.ts";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/** Refuses a write of git data by a viewer without push access, or to an empty repository. */
export function requireGitWrite(visit: Visit, repo: Repo): void {
  requirePush(visit, repo);
  requireContents(repo);
}

/** Stores a tree and gives its sha. Only the sha is kept, since nothing reads files back. */
export function createTree(visit: Visit, repo: Repo, entries: readonly Record<string, unknown>[]): string {
  requireGitWrite(visit, repo);
  if (
    entries.length === 0 ||
    entries.some(({ path, mode, sha, content }) => !path || !mode || (sha ?? content) == null)
  )
    throw new Refusal(422, "Invalid tree info");
  const lines = entries.map(({ path, mode, sha, content }) => JSON.stringify([path, mode, sha, content]));
  const sha = shaAfter(lines.sort().join("\n"));
  repo.trees.add(sha);
  return sha;
}

/** Stores a commit and gives its sha, which depends only on its content and the second of its date. */
export function createCommit(visit: Visit, repo: Repo, commit: Commit): string {
  requireGitWrite(visit, repo);
  const { tree, parents, author, message, at } = commit;
  if (tree === EMPTY_TREE) throw new Refusal(500, "Server Error");
  if (!repo.trees.has(tree)) throw new Refusal(422, "Tree SHA does not exist");
  if (!parents.every((parent) => repo.commits.has(parent)))
    throw new Refusal(422, "Parent SHA does not exist or is not a commit object");
  const sha = shaAfter(JSON.stringify([tree, parents, author, message, Math.floor(at / 1000)]));
  repo.commits.set(sha, commit);
  return sha;
}

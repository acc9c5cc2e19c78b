import type { Visit } from "../access.ts";
import type { Repo } from "../records.ts";
import { setRef } from "../refs.ts";
import { requireGitWrite } from "./git-objects.ts";
import { Refusal } from "./rules.ts";

const NO_COMMIT = "0".repeat(40);

/** One step of a swap. An all-zero oid stands for an absent ref, and no `beforeOid` for any value. */
export interface RefUpdate {
  readonly name: string;
  readonly beforeOid?: string | null;
  readonly afterOid: string;
  readonly force?: boolean | null;
}

/** Makes every update or none, comparing against the true values. Tells whether it made them. */
export function swapRefs(visit: Visit, repo: Repo, updates: readonly RefUpdate[]): boolean {
  requireGitWrite(visit, repo);
  const repeats = new Set(updates.map(({ name }) => name)).size < updates.length;
  if (repeats || !updates.every((update) => isAllowed(repo, update))) return false;
  for (const { name, afterOid } of updates)
    setRef(visit.world, repo, name, afterOid === NO_COMMIT ? undefined : afterOid);
  return true;
}

/** Moves or deletes a ref whatever it points at, as REST does to a hidden ref even without `force`. */
export function overwriteRef(visit: Visit, repo: Repo, name: string, sha: string | undefined): void {
  requireGitWrite(visit, repo);
  if (!repo.refs.has(name)) throw new Refusal(422, "Reference does not exist");
  if (sha !== undefined && !repo.commits.has(sha)) throw new Refusal(422, "Object does not exist");
  setRef(visit.world, repo, name, sha);
}

function isAllowed(repo: Repo, { name, beforeOid, afterOid, force }: RefUpdate): boolean {
  const current = repo.refs.get(name) ?? NO_COMMIT;
  if (!name.startsWith("refs/") || (beforeOid ?? current) !== current) return false;
  if (afterOid === NO_COMMIT) return true;
  return repo.commits.has(afterOid) && (force || current === NO_COMMIT || descends(repo, afterOid, current));
}

function descends({ commits }: Repo, sha: string, ancestor: string): boolean {
  const reached = new Set([sha]);
  for (const next of reached) {
    if (next === ancestor) return true;
    for (const parent of commits.get(next)?.parents ?? []) reached.add(parent);
  }
  return false;
}

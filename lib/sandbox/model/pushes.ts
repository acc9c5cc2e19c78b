import { announceTip, moveHead, pullOn, tipOf } from "./heads.ts";
import type { Files } from "./history.ts";
import type { PullRequest, Repo } from "./records.ts";
import { MAINTAINER, type World } from "./world.ts";

/** What one pushed commit holds. */
export interface PushOptions {
  /** The default is `maintainer`. */
  by?: string;
  files?: Files;
  /** Also merges the base in. A file that conflicts and is not among `files` gets a text of its own. */
  merge?: boolean;
}

/** Pushes a commit to a pull request, and gives its id. */
export function pushToPull(world: World, pull: PullRequest, options: PushOptions): string {
  const sha = commitOn(world, pull.repo, pull.headSha, pull.base, options);
  if (options.merge) pull.conflicts = false;
  moveHead(world, pull, sha);
  return sha;
}

/** Pushes a commit to a branch, and gives its id. A new branch starts at the default branch's tip. */
export function pushToBranch(world: World, repo: Repo, branch: string, options: PushOptions): string {
  const pull = pullOn(repo, branch);
  if (pull) return pushToPull(world, pull, options);
  const parent = repo.history.tipOf(branch) ?? tipOf(repo, repo.defaultBranch);
  const sha = commitOn(world, repo, parent, repo.defaultBranch, options);
  repo.history.moveTip(branch, sha);
  announceTip(world, repo, branch, options.by ?? MAINTAINER);
  return sha;
}

function commitOn(world: World, repo: Repo, parent: string, base: string, options: PushOptions): string {
  const { by = MAINTAINER, files = {}, merge = false } = options;
  const at = world.clock.now();
  if (!merge) return repo.history.commit({ parents: [parent], by, at }, files);
  const tip = tipOf(repo, base);
  const settled = repo.history.conflicts(parent, tip).map((path) => [path, `Merged in ${parent}\n`]);
  return repo.history.commit(
    { parents: [parent, tip], by, at },
    { ...Object.fromEntries(settled), ...files },
  );
}

// Where branches and the heads of pull requests are, and what follows when they move.
import { sameName } from "../../core/names.ts";
import { ROOT } from "./history.ts";
import { headBranch, headOwner } from "./present.ts";
import { leaveQueue } from "./queue.ts";
import type { PullRequest, Repo } from "./records.ts";
import type { World } from "./world.ts";

/** The repository that holds a head: its own, or a fork. A fork that was never added is like one that was deleted. */
export function headRepo(pull: Pick<PullRequest, "head" | "repo">): Repo | undefined {
  return [pull.repo, ...pull.repo.forks].find(({ owner }) => sameName(owner, headOwner(pull)));
}

/** Where `repo.headOf` says a head is: null if it does not know the branch, undefined if it has no say. */
export function liveHead(pull: Pick<PullRequest, "head" | "repo">): string | null | undefined {
  const headOf = headRepo(pull)?.headOf;
  return headOf && (headOf(headBranch(pull)) ?? null);
}

/** A branch's last commit. One that nobody has pushed to is at the root. */
export function tipOf(repo: Repo, branch: string): string {
  return repo.headOf?.(branch) ?? repo.history.tipOf(branch) ?? ROOT;
}

/** The pull requests that are open. */
export function openPulls({ items }: Repo): PullRequest[] {
  return [...items.values()].filter(
    (item): item is PullRequest => item.type === "PullRequest" && item.state === "open",
  );
}

/** The open pull request that proposes a branch of this repository. */
export function pullOn(repo: Repo, branch: string): PullRequest | undefined {
  return openPulls(repo).find((pull) => headBranch(pull) === branch && headOwner(pull) === repo.owner);
}

/** Makes `headSha` follow `repo.headOf` while the pull request is open. It keeps the last value seen. */
export function followHead(world: World, pull: PullRequest): void {
  let known = pull.headSha;
  function see(sha: string): void {
    if (sha === known) return;
    known = sha;
    leaveQueue(world, pull, "The head branch was modified", null);
    announceHead(world, pull, sha);
  }
  Object.defineProperty(pull, "headSha", {
    get() {
      if (pull.state === "open") see(liveHead(pull) ?? known);
      return known;
    },
    set: see,
  });
}

/** Records that a pull request has a new head. */
export function announceHead(world: World, pull: PullRequest, sha: string): void {
  const { repo } = pull;
  pull.pushedAt = world.clock.now();
  repo.onPush?.({ sha, branch: headBranch(pull), pull, by: repo.history.read(sha)?.by ?? null });
}

/** Moves a pull request's branch. */
export function moveHead(world: World, pull: PullRequest, sha: string): void {
  headRepo(pull)?.history.moveTip(headBranch(pull), sha);
  pull.updatedAt = world.clock.now();
  pull.headSha = sha;
}

/** Records that a branch which no pull request proposes has a new tip. */
export function announceTip(world: World, repo: Repo, branch: string, by: string | null): void {
  repo.movedAt.set(branch, world.clock.now());
  repo.onPush?.({ sha: tipOf(repo, branch), branch, pull: null, by });
}

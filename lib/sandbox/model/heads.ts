import { headBranch, headOwner } from "./present.ts";
import type { PullRequest } from "./records.ts";

/** Where `repo.headOf` says a head is: null if it does not know the branch, undefined if it has no say. */
export function liveHead(pull: Pick<PullRequest, "head" | "repo">): string | null | undefined {
  const { headOf, owner } = pull.repo;
  return headOf && headOwner(pull) === owner ? (headOf(headBranch(pull)) ?? null) : undefined;
}

/** Makes `headSha` follow `repo.headOf` while the pull request is open. It keeps the last value seen. */
export function followHead(pull: PullRequest): void {
  let known = pull.headSha;
  Object.defineProperty(pull, "headSha", {
    get() {
      if (pull.state === "open") known = liveHead(pull) ?? known;
      return known;
    },
    set(sha: string) {
      known = sha;
    },
  });
}

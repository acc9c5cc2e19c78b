import { ownerOf, sameName } from "../names.ts";
import type { PullRequest } from "../tickets/issue.ts";
import { claimsPull } from "./agreement.ts";
import type { Entry, Lease } from "./board.ts";
import { branchOf } from "./ids.ts";

/** What has happened to a Ticket before a Claim. */
export interface Past {
  /** Those that close it, or come from one of its branches. */
  readonly pulls: readonly PullRequest[];
  readonly reopened: boolean;
  readonly defaultBranch: string;
}

/** Where a Claim's work goes. */
export interface Branch {
  readonly branch: string;
  /** The open pull request that it continues. */
  readonly pull?: number;
}

/**
 * The branch that a new Claim works on, and the open pull request that it continues, if any.
 *
 * Work that was rejected or merged keeps its branch, and the Ticket moves on to a new name. So nothing is
 * overwritten or deleted, and every host arrives at the same name from what GitHub shows.
 */
export function branchFor(
  entry: Entry & { readonly lease: Lease },
  { pulls, reopened, defaultBranch }: Past,
): Branch {
  const { lease } = entry;
  const first = branchOf(entry.number);
  const own = claimsPull(entry, pulls);
  // A pull request from a fork may come from a branch of that name, and nobody is to push to ours.
  if (own?.state === "open")
    return { branch: own.branch === defaultBranch ? first : own.branch, pull: own.number };

  // A stranger's fork may have a branch of the same name.
  const isOurs = (forkOwner = "") => sameName(forkOwner, ownerOf(lease.fork ?? ""));
  const ended = pulls.filter(
    ({ repo, state, author, branch, forkOwner }) =>
      state !== "open" &&
      sameName(repo, entry.repo) &&
      (author === lease.login || (isOurs(forkOwner) && (branch === first || branch.startsWith(`${first}-`)))),
  );
  if (ended.length > 0) return { branch: `${first}-after-${Math.max(...ended.map(({ number }) => number))}` };
  return { branch: reopened ? `${first}-reopened` : first };
}

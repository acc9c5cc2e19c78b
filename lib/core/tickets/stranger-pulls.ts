// Anyone can write "Fixes #1", so a stranger's pull request holds a Ticket back only where it looks like real work on it.

import { hasName, refOf, sameName } from "../names.ts";
import type { Issue, PullRequest, Referent, TicketPolicy } from "./issue.ts";
import { isTrusted } from "./trust.ts";

/** What a pull request would close. */
export interface Closing {
  readonly pull: number;
  /** The open issues of its own repository. */
  readonly issues: readonly number[];
  /** It names more issues than were read. */
  readonly truncated: boolean;
}

/** What was looked up about some {@link doubtfulPulls}. */
export interface PullFacts {
  /** Of those in this repository. */
  readonly closings: readonly Closing[];
  /** What the numbers in `closings` stand for. */
  readonly referents: ReadonlyMap<number, Referent>;
  /** Of the authors of those elsewhere, the ones who can push here. */
  readonly writers: readonly (string | undefined)[];
}

/** The open pull requests of an open issue of this repository whose authors are not known to be trusted here. */
export function doubtfulPulls(issue: Issue, policy: TicketPolicy): PullRequest[] {
  if (!issue.open || !sameName(issue.repo, policy.repo)) return [];
  return issue.pullRequests.filter(
    ({ state, repo, author, insider }) =>
      // Everyone is an insider of their own repository.
      state === "open" &&
      !isTrusted({ login: author, insider: insider && sameName(repo, policy.repo) }, policy),
  );
}

/** `issue` with each stranger's pull request marked as ignored, unless it is in this repository and closes no other Candidate. */
export function withIgnoredPulls(issue: Issue, facts: PullFacts, policy: TicketPolicy): Issue {
  // A claimed Candidate still counts, or claiming one Ticket would hold back the next.
  const stages = [policy.labels["ready-for-agent"], policy.labels["in-progress"]];
  const isOtherCandidate = (number: number) => {
    const referent = facts.referents.get(number);
    return (
      number !== issue.number &&
      referent?.kind === "issue" &&
      stages.some((name) => hasName(referent.labels, name))
    );
  };
  const ignored = doubtfulPulls(issue, policy).filter(({ repo, number, author }) =>
    sameName(repo, policy.repo)
      ? facts.closings.some(
          ({ pull, issues, truncated }) => pull === number && (truncated || issues.some(isOtherCandidate)),
        )
      : !facts.writers.includes(author),
  );
  return {
    ...issue,
    pullRequests: issue.pullRequests.map((pull) =>
      ignored.includes(pull) ? { ...pull, ignored: true } : pull,
    ),
  };
}

/** Says why each ignored pull request does not hold `issue` back. */
export function ignoredPullNotes(issue: Issue, { repo }: TicketPolicy): string[] {
  return issue.pullRequests
    .filter(({ ignored }) => ignored)
    .map((pull) => {
      const why = sameName(pull.repo, repo) ? "closes other Candidates too" : "is in another repository";
      return `Pull request ${refOf(pull, repo)} by ${pull.author ?? "ghost"} was ignored: it is a stranger's, and ${why}. To count it, list the login under "trust".`;
    });
}

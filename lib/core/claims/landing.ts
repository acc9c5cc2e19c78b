import type { PullRequest } from "../tickets/issue.ts";
import type { Checked } from "./board.ts";

/** A pull request is looked at again after half the time that it has waited, within these bounds. */
const LOOK_MS = { least: 1000, most: 60_000 };

/** What decides whether a pull request may be merged. */
export interface Mergeability {
  readonly node: string;
  readonly state: PullRequest["state"];
  readonly draft: boolean;
  /** It was ready once, and someone has made it a draft since. */
  readonly madeDraft: boolean;
  /** When it was last marked ready, if it ever was a draft. */
  readonly readyAt?: number;
  readonly sha: string;
  readonly base: string;
  /** The repository's, at the same moment. */
  readonly defaultBranch?: string;
  readonly checks: "none" | "pending" | "success" | "failure";
  /** `blocked` is by the repository's rules, such as a required review. */
  readonly merge: "possible" | "unknown" | "conflict" | "behind" | "blocked";
}

/** The next thing to do about a pull request. */
export type LandingChoice =
  | { readonly type: "mark-ready" | "merge" }
  | { readonly type: "fail"; readonly why: string }
  /** Without `until`, only a person can change anything. */
  | { readonly type: "wait"; readonly why: string; readonly until?: number };

/** What must change before a merge that GitHub refused is worth sending again. */
export const stateToMerge = ({ sha, draft, checks, merge }: Mergeability): string =>
  [sha, draft, checks, merge].join(" ");

/**
 * Merges the checked commit once its checks are green.
 *
 * @param settleMs How long checks may take to appear.
 */
export function chooseLanding(
  pull: Mergeability,
  checked: Checked,
  settleMs: number,
  now: number,
): LandingChoice {
  const fail = (why: string) => ({ type: "fail", why }) as const;
  const since = Math.max(checked.at, pull.readyAt ?? 0);
  const pause = Math.min(Math.max((now - since) / 2, LOOK_MS.least), LOOK_MS.most);
  const wait = (why: string, until = now + pause) => ({ type: "wait", why, until }) as const;

  if (pull.madeDraft) return { type: "wait", why: "a person made its pull request a draft" };
  if (pull.base !== pull.defaultBranch)
    return {
      type: "wait",
      why: `its pull request is aimed at ${pull.base}, and the base branch is ${pull.defaultBranch}`,
    };
  if (pull.sha !== checked.sha)
    return fail("a commit was pushed to its pull request after the work was checked");
  if (pull.merge === "conflict") return fail("its pull request conflicts with the base branch");
  if (checked.refused?.state === stateToMerge(pull)) return wait(checked.refused.message);
  if (pull.draft) return { type: "mark-ready" };
  if (now < since + settleMs) return wait("its checks may not have started yet", since + settleMs);
  if (pull.checks === "failure") return fail("the checks of its pull request failed");
  if (pull.merge === "behind")
    return fail("its pull request must be brought up to date with the base branch");
  if (pull.checks === "pending" || pull.merge === "unknown") return wait("its checks did not finish in time");
  if (pull.merge === "blocked") return wait("GitHub would not merge it, as when a review is required");
  return { type: "merge" };
}

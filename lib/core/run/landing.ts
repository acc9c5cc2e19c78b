import type { PullRequest } from "../tickets/issue.ts";

/** What decides whether a pull request may be merged. */
export interface Mergeability {
  readonly node: string;
  readonly state: PullRequest["state"];
  readonly draft: boolean;
  /** Whether it is a draft because someone turned it into one, and not because it was opened so. */
  readonly madeDraft: boolean;
  /** When it was last marked ready, by GitHub's clock. */
  readonly readyAt?: number;
  readonly sha: string;
  readonly checks: "none" | "pending" | "success" | "failure";
  /** `blocked` is by the repository's rules, such as a required review. */
  readonly merge: "possible" | "unknown" | "conflict" | "behind" | "blocked";
  readonly autoMerge: boolean;
}

/** What is known of one landing. Durations are milliseconds. */
export interface Landing {
  /** The commit that was verified. */
  readonly sha: string;
  /** Since it was marked ready, or since the landing began. */
  readonly readyFor: number;
  /** How long checks may take to appear. */
  readonly settle: number;
  readonly overdue: boolean;
  /** Whether GitHub has refused a plain merge. */
  readonly refused: boolean;
  readonly autoMergeAllowed: boolean;
}

/** The next thing to do about a pull request. */
export type LandingStep =
  | { readonly step: "done" | "closed" | "mark-ready" | "merge" | "auto-merge" | "wait" }
  | { readonly step: "fail" | "leave"; readonly why: string };

/**
 * Merges the verified commit once its checks are green. Auto-merge comes only after that, for what else the
 * repository demands: turned on sooner, it would merge a later push, and would not wait for optional checks.
 */
export function landingStep(
  pull: Mergeability,
  { sha, readyFor, settle, overdue, refused, autoMergeAllowed }: Landing,
): LandingStep {
  if (pull.state !== "open") return { step: pull.state === "merged" ? "done" : "closed" };
  if (pull.sha !== sha)
    return { step: "fail", why: "a commit was pushed to its pull request after the work was checked" };
  if (pull.merge === "conflict")
    return { step: "fail", why: "its pull request conflicts with the base branch" };
  if (pull.checks === "failure") return { step: "fail", why: "the checks of its pull request failed" };
  if (pull.merge === "behind")
    return { step: "fail", why: "its pull request must be brought up to date with the base branch" };

  const green = pull.checks === "success" || (pull.checks === "none" && readyFor >= settle);
  if (overdue)
    return {
      step: "leave",
      why: green
        ? "GitHub would not merge it, as when a review is required"
        : "its checks did not finish in time",
    };
  if (pull.draft) return { step: "mark-ready" };
  if (!green || pull.merge === "unknown" || pull.autoMerge) return { step: "wait" };
  if (!refused && pull.merge === "possible") return { step: "merge" };
  if (autoMergeAllowed) return { step: "auto-merge" };
  return { step: pull.merge === "possible" ? "merge" : "wait" };
}

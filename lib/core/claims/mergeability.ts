import type { Author, PullRequest } from "../tickets/issue.ts";

/** One run of a check, or one commit status. A skipped or neutral run is a `success`. */
export interface Check {
  readonly name: string;
  /** The workflow or App that it belongs to, since two of those may each have a check of one name. */
  readonly source?: string;
  /** What started it, such as a push. A later run replaces an earlier one only if they have the same. */
  readonly trigger?: string;
  readonly state: "pending" | "success" | "failure" | "cancelled";
}

/** The checks of one commit. */
export interface Checks {
  /** GitHub's summary, which a cancelled duplicate can leave at `failure`. */
  readonly rollup: "none" | "pending" | "success" | "failure";
  /** Oldest first. Absent where the token may not list them, or there are too many. */
  readonly runs?: readonly Check[];
  /** In their place, those that could be looked up. They show that a check has run, and never that all have passed. */
  readonly visible?: { readonly runs: readonly Check[]; readonly isAll: boolean };
}

/** A standing request for changes, or an unresolved review thread. */
export interface Feedback {
  readonly id: string;
  readonly kind: "changes" | "thread";
  /** Who reviewed, or opened the thread. */
  readonly author: Author;
}

/** What decides whether a pull request may be merged, or needs its agent again. Times are GitHub's. */
export interface Mergeability {
  readonly node: string;
  readonly state: PullRequest["state"];
  readonly draft: boolean;
  /** It was ready once, and someone has made it a draft since. */
  readonly madeDraft: boolean;
  /** When a person last made it a draft. */
  readonly draftAt?: number;
  /** When it was last marked ready, if it ever was a draft. */
  readonly readyAt?: number;
  readonly sha: string;
  /** When its head was committed. */
  readonly headAt: number;
  /** The first parent of its head, if that is a merge. */
  readonly mergedFrom?: string;
  readonly base: string;
  /** The tip of its base. */
  readonly baseSha: string;
  /** The repository's, at the same moment. */
  readonly defaultBranch?: string;
  readonly checks: Checks;
  readonly baseChecks: Checks;
  /** `clean` is with every check green, and `blocked` is by the repository's rules. */
  readonly merge: "clean" | "possible" | "unknown" | "conflict" | "behind" | "blocked";
  /** The repository's rules ask for an approval that it does not have. */
  readonly needsApproval: boolean;
  readonly feedback: readonly Feedback[];
  /** Whether its base has a merge queue, and whether it is in it. */
  readonly queue: "none" | "outside" | "queued";
}

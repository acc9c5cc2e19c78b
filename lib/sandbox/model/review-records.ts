// Plain records of what stands between a pull request and its merge: checks, reviews and rules.
import type { PullRequest, Repo } from "./records.ts";

/** What the default branch demands of a pull request. */
export interface Rules {
  upToDate: boolean;
  /** The names of the checks that must pass. */
  checks: readonly string[];
  approvals: number;
  resolvedThreads: boolean;
  mergeQueue: boolean;
}

/** How long GitHub takes over what it does in the background. */
export interface Delays {
  /** How long `mergeable` is UNKNOWN after the head or the base has moved. The default is no time. */
  mergeableMs: number;
  /** From the 202 of `update-branch` to the new head. The default is 2 seconds. */
  updateBranchMs: number;
  /** From entering the merge queue to the merge. The default is a minute. */
  queueMs: number;
}

/** A branch with a new commit. */
export interface Push {
  readonly sha: string;
  readonly branch: string;
  /** The open pull request that proposes the branch. */
  readonly pull: PullRequest | null;
  readonly by: string | null;
}

/** How one check stands. */
export type CheckState = "pending" | "success" | "failure" | "cancelled" | "skipped";

/** A check's note about a line. */
export interface CheckAnnotation {
  readonly level: "notice" | "warning" | "failure";
  readonly title: string;
  readonly message: string;
  readonly path: string;
  readonly line: number;
}

/** A check run, or a commit status. */
export interface Check {
  readonly type: "CheckRun" | "StatusContext";
  /** Also the id of its job, if it is one of GitHub Actions. */
  readonly id: number;
  readonly repo: Repo;
  readonly sha: string;
  readonly name: string;
  readonly app: string;
  /** Null unless it is a job of GitHub Actions. */
  readonly run: { readonly id: number; readonly workflow: string; readonly event: string } | null;
  readonly startedAt: number;
  state: CheckState;
  completedAt: number | null;
  description: string | null;
  annotations: readonly CheckAnnotation[];
  log: string;
}

/** A submitted review. */
export interface Review {
  readonly type: "PullRequestReview";
  readonly id: number;
  readonly item: PullRequest;
  readonly author: string | null;
  /** The head that was reviewed. */
  readonly sha: string;
  readonly createdAt: number;
  state: "approved" | "changes_requested" | "commented" | "dismissed";
  body: string;
}

/** A conversation about one line. */
export interface Thread {
  readonly type: "PullRequestReviewThread";
  readonly id: number;
  readonly item: PullRequest;
  /** The head on which it was opened. */
  readonly sha: string;
  readonly path: string;
  readonly line: number;
  readonly comments: ThreadComment[];
  resolvedBy: string | null;
}

/** A comment in a thread. */
export interface ThreadComment {
  readonly type: "PullRequestReviewComment";
  readonly id: number;
  readonly item: PullRequest;
  readonly author: string | null;
  readonly createdAt: number;
  readonly review: Review;
  body: string;
}

/** A pull request entering or leaving the merge queue. */
export interface QueueEvent {
  readonly type: "AddedToMergeQueueEvent" | "RemovedFromMergeQueueEvent";
  readonly id: number;
  readonly item: PullRequest;
  readonly actor: string | null;
  readonly reason: string | null;
  readonly createdAt: number;
}

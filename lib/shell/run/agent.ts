import type { Usage } from "../../core/claims/board.ts";
import type { Grading } from "../../core/claims/grades.ts";
import type { Ticket } from "../../core/tickets/frontier.ts";

/** One attempt at one Ticket, as `work`, `test` and `verify` see it. */
export interface Job {
  readonly repo: string;
  readonly ticket: Ticket;
  readonly brief: string;
  /** The Claim's id, for `pr.open`. */
  readonly claim: string;
  readonly branch: string;
  /** The branch that its pull request must be aimed at. */
  readonly base: string;
  /** Its worktree; absent outside a checkout of the repository. */
  readonly cwd?: string;
  /** From 1. */
  readonly attempt: number;
  /** Fires on a timeout, a lost Claim, or the end of the Run. */
  readonly signal: AbortSignal;
  /** Adds to what this attempt has used, for `maxCost` and the report. */
  reportUsage(usage: Usage): void;
}

/** What a Run does with each Ticket. */
export interface Agent {
  /** Does the work, up to an open pull request. To fail, throw or return an exit status other than 0. */
  work(job: Job): Promise<unknown>;
  /**
   * Prepares a new worktree, as by installing dependencies. It is called once in each, and again if it did not finish.
   * To fail, throw or return an exit status other than 0: that stops the Run, and counts against no Ticket.
   */
  setup?(job: Job): Promise<unknown>;
  /** Where the output of `setup` is, for the message if it fails. */
  setupLog?(job: Job): string;
  /** A pass or fail of the commit, before `verify`. To fail, throw, or return `false` or an exit status other than 0. */
  test?(job: Job): Promise<unknown>;
  /** Grades every criterion. An `unmet` one fails the attempt. */
  verify?(job: Job): Promise<Grading>;
  /** Merge the verified commit once its checks are green. */
  readonly land?: boolean;
}

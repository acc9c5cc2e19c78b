import type { Ending } from "../claims/board.ts";
import { EXIT } from "../errors.ts";

/** The exit status by which an agent says "not now", as when its own quota is spent. */
export const TRY_LATER = 75;

/** What became of a Ticket in a Run. */
export type JobOutcome = "merged" | "delivered" | "closed" | "failed" | "handed-off" | "released" | "lost";

/** Where one Ticket of a Run has got to. */
export interface JobReport {
  readonly repo: string;
  readonly number: number;
  readonly title: string;
  readonly claim: string;
  readonly attempt: number;
  readonly outcome: JobOutcome;
  readonly pullRequest?: number;
  readonly url?: string;
  readonly detail?: string;
  /** It could be given no worktree, so no agent started and no attempt was counted. */
  readonly notStarted?: boolean;
  /** What this attempt cost and used, if its agent said. */
  readonly costUsd?: number;
  readonly tokens?: number;
  /** Why it was taken, if it was a round of Rework. */
  readonly rework?: readonly { readonly kind: string }[];
}

/** A {@link JobReport} on its way. */
export interface JobProgress extends Omit<JobReport, "outcome"> {
  readonly state: JobOutcome | "working" | "verifying" | "landing";
}

/** Why a Run takes no more Tickets. */
export type StopReason =
  "interrupted" | "agent-asked" | "failures" | "error" | "paused" | "max-tickets" | "max-cost" | "time-up";

/**
 * A Job's outcome, from what became of its Claim.
 *
 * @param job Whether its attempt failed, and whether its agent closed the issue itself.
 */
export function jobOutcome(
  ending: Ending | undefined,
  job: { failed: boolean; closed: boolean },
): JobOutcome {
  if (ending === "released") return job.failed ? "failed" : "released";
  if (ending !== undefined && ending !== "withdrawn") return ending;
  return job.closed ? "closed" : "lost";
}

/** Whether an outcome is the work done. */
export const isSuccess = (outcome: JobOutcome): boolean =>
  ["merged", "delivered", "closed"].includes(outcome);

/** A Run's exit status. Taking nothing is a finding only where Tickets were `named`. */
export function runStatus(
  {
    tickets,
    untaken,
    stopped,
    gate,
  }: {
    tickets: readonly { outcome: JobOutcome; notStarted?: boolean }[];
    untaken: readonly unknown[];
    stopped?: StopReason;
    gate?: unknown;
  },
  named: boolean,
): number {
  if (gate) return EXIT.gateClosed;
  if (stopped === "paused") return EXIT.paused;
  const failed =
    stopped === "failures" ||
    tickets.some(({ outcome, notStarted }) => notStarted || outcome === "failed" || outcome === "handed-off");
  return failed || (named && tickets.length + untaken.length === 0) ? EXIT.findings : EXIT.done;
}

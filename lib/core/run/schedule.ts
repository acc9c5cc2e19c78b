import { EXIT } from "../errors.ts";
import { SWAP_WRITES } from "../pace/turns.ts";

/** This many failures in a row, on different Tickets, point at the agent or its host, not at the Tickets. */
export const FAILURES_TO_STOP = 3;

/** A Ticket that settles or cools down within this long is worth waiting for, even without `--watch`. */
const WORTH_WAITING_MS = 60_000;

/** The exit status by which an agent says "not now", as when its own quota is spent. */
export const TRY_LATER = 75;

/** What became of a Ticket in a Run. */
export type JobOutcome = "merged" | "delivered" | "closed" | "failed" | "handed-off" | "released" | "lost";

/** Where one Ticket of a Run has got to. */
export interface JobReport {
  readonly number: number;
  readonly title: string;
  readonly claim: string;
  readonly attempt: number;
  readonly outcome: JobOutcome;
  readonly pullRequest?: number;
  readonly url?: string;
  readonly detail?: string;
}

/** A {@link JobReport} on its way. */
export interface JobProgress extends Omit<JobReport, "outcome"> {
  readonly state: JobOutcome | "working" | "verifying" | "landing";
}

/** Why a Run takes no more Tickets. */
export type Stop = "interrupted" | "agent-asked" | "failures" | "error";

/** Where a Run stands. */
export interface RunState {
  readonly jobs: number;
  readonly watch: boolean;
  /** Tickets that occupy a Job. */
  readonly working: number;
  /** Tickets that wait for their checks, which takes no Job. */
  readonly landing: number;
  /** Failed Tickets that are still held, until it is known whose fault it was. */
  readonly inDoubt: number;
  /** Whether anything has happened since the Frontier was last read. */
  readonly stale: boolean;
  /** How long until a skipped Ticket's reason ends by itself. */
  readonly nextDueMs?: number;
  readonly stop?: Stop;
}

/** What a Run does next: read the Frontier and start Jobs; wait for its Jobs, or for GitHub too; count its failures; end. */
export type RunStep = "take" | "wait" | "poll" | "count-failures" | "end";

/** What to start, wait for or stop next. */
export function decide({
  jobs,
  watch,
  working,
  landing,
  inDoubt,
  stale,
  nextDueMs,
  stop,
}: RunState): RunStep {
  const wanting = !stop && working < jobs;
  if (wanting && stale) return "take";
  if (working + landing > 0) return wanting ? "poll" : "wait";
  if (inDoubt > 0) return "count-failures";
  const worthWaiting = watch || (nextDueMs !== undefined && nextDueMs <= WORTH_WAITING_MS);
  return wanting && worthWaiting ? "poll" : "end";
}

/** Whether the Tickets that have failed since the last success are enough to stop the Run. */
export const isStreak = (failed: readonly number[]): boolean => new Set(failed).size >= FAILURES_TO_STOP;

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
    tickets: readonly { outcome: JobOutcome }[];
    untaken: readonly unknown[];
    stopped?: Stop;
    gate?: unknown;
  },
  named: boolean,
): number {
  if (gate) return EXIT.gateClosed;
  const failed =
    stopped === "failures" || tickets.some(({ outcome }) => outcome === "failed" || outcome === "handed-off");
  return failed || (named && tickets.length + untaken.length === 0) ? EXIT.findings : EXIT.done;
}

/** The writes that one more Claim and the finishing of `held` others take, so that a Run starts nothing that it cannot finish. */
export function writesToReserve(held: number, leasesAreWrites: boolean): number {
  const swap = leasesAreWrites ? SWAP_WRITES : 0;
  const toClaim = 1 + 2 * swap;
  // A pull request, a merge, a tick and a label.
  const toFinish = 4 + 4 * swap;
  return toClaim + (held + 1) * toFinish;
}

import { isFleetgateError, messageOf } from "../errors.ts";

/** How a check came out. A `warning` limits the fleet without stopping it, and `unknown` could not be told. */
export type CheckStatus = "passed" | "warning" | "unknown" | "failed";

/** What a check found, and what to do about it. */
export interface Verdict {
  readonly status: CheckStatus;
  readonly found: string;
  readonly fix: string | null;
}

/** One line of the doctor's report. `ok` is false only if it failed. */
export interface DoctorCheck extends Verdict {
  readonly name: string;
  readonly ok: boolean;
}

/** The verdict that all is well. */
export const passed = (found: string): Verdict => ({ status: "passed", found, fix: null });
/** The verdict on something that limits the fleet. */
export const warning = (found: string, fix: string): Verdict => ({ status: "warning", found, fix });
/** The verdict on something that stops the fleet, or breaks a promise. */
export const failed = (found: string, fix: string): Verdict => ({ status: "failed", found, fix });
/** The verdict on something that could not be told. */
export const unknown = (found: string, fix: string | null = null): Verdict => ({
  status: "unknown",
  found,
  fix,
});

/** The verdict on a check that needs another, which has failed. */
export const notTried = (needed: string): Verdict => unknown(`Not tried, as it needs "${needed}"`);

/** The fix for what only fleetgate can mend. */
export const REPORT_IT = "Please report it, with the doctor's output.";

/** The verdict on a check that threw. */
export const failedBy = (error: unknown): Verdict =>
  failed(messageOf(error), isFleetgateError(error) ? error.fix : REPORT_IT);

/** A verdict as a line of the report. */
export const checkOf = (name: string, verdict: Verdict): DoctorCheck => ({
  name,
  ok: verdict.status !== "failed",
  ...verdict,
});

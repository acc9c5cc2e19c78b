import { checkOf, type DoctorCheck, failedBy, notTried, type Verdict } from "../../core/doctor/check.ts";

/** Checks that are made one after another. One that fails stops only those that need it. */
export interface Checklist<Name extends string = string> {
  readonly checks: readonly DoctorCheck[];
  /** Makes a check, unless one that it `needs` failed or was not made. It throws only if the call is aborted. */
  check(name: Name, needs: readonly Name[], judge: () => Verdict | Promise<Verdict>): Promise<void>;
}

/** Creates an empty {@link Checklist}. */
export function createChecklist<Name extends string = string>(
  signal: AbortSignal | undefined,
): Checklist<Name> {
  const checks: DoctorCheck[] = [];
  /** For each check that cannot be built on, the failed one that is the cause. */
  const causes = new Map<Name, Name>();
  return {
    checks,
    async check(name, needs, judge) {
      signal?.throwIfAborted();
      const cause = needs.map((needed) => causes.get(needed)).find(Boolean);
      let verdict: Verdict;
      try {
        verdict = cause ? notTried(cause) : await judge();
      } catch (error) {
        signal?.throwIfAborted();
        verdict = failedBy(error);
      }
      if (cause || verdict.status === "failed") causes.set(name, cause ?? name);
      checks.push(checkOf(name, verdict));
    },
  };
}

import { pullOpened } from "../../core/claims/agreement.ts";
import { type Grading, MAX_GRADED } from "../../core/claims/grades.ts";
import { messageOf } from "../../core/errors.ts";
import { TRY_LATER } from "../../core/run/schedule.ts";
import { unmetIn, wholeGrading } from "../../core/run/verdict.ts";
import type { Ticket } from "../../core/tickets/frontier.ts";
import { grade } from "../claims/holder.ts";
import { holding } from "../claims/holding.ts";
import { makeMove } from "../claims/moves.ts";
import type { Taken } from "../claims/take.ts";
import type { Context } from "../context.ts";
import type { Workspace } from "../ports/workspaces.ts";
import { land } from "./land.ts";
import { persist } from "./persist.ts";

/** How long work that was told to stop is waited for. */
const GRACE_MS = 15_000;
/** A pull request shows a push after a moment. */
const HEAD_LOOKS = { times: 4, pauseMs: 1000 };

/** One attempt at one Ticket, as `work` and `verify` see it. */
export interface Job {
  readonly ticket: Ticket;
  readonly brief: string;
  /** The Claim's id, for `pr.open`. */
  readonly claim: string;
  readonly branch: string;
  /** Its worktree; absent outside a checkout of the repository. */
  readonly cwd?: string;
  /** From 1. */
  readonly attempt: number;
  /** Fires on a timeout, a lost Claim, or the end of the Run. */
  readonly signal: AbortSignal;
}

/** What a Run does with each Ticket. */
export interface Plan {
  /** Does the work, up to an open pull request. To fail, throw or return an exit status other than 0. */
  work(job: Job): Promise<unknown>;
  /**
   * Prepares a new worktree, as by installing dependencies. It is called once in each, and again if it did not finish.
   * To fail, throw or return an exit status other than 0: that stops the Run, and counts against no Ticket.
   */
  setup?(job: Job): Promise<unknown>;
  /** Grades every criterion. An `unmet` one fails the attempt. */
  verify?(job: Job): Promise<Grading>;
  /** Merge the verified commit once its checks are green. */
  readonly land?: boolean;
}

/** How an attempt came out. `why` is in fleetgate's own words, fit for GitHub; `detail` stays on this host. */
export type Verdict =
  | { readonly kind: "done"; readonly sha?: string; readonly why?: string }
  | { readonly kind: "failed"; readonly why: string; readonly detail?: string }
  | { readonly kind: "later" };

/** What an attempt needs of its Run. */
export interface Setting {
  readonly timeout: number;
  readonly signal: AbortSignal;
  readonly workspace: Workspace | undefined;
  onPhase(phase: "verifying" | "landing"): void;
  onPull(pull: { number: number; url: string }): void;
}

const failed = (why: string, detail?: string): Verdict => ({ kind: "failed", why, detail });

/** Runs the user's function until it ends or is stopped, and says which. One that ignores its signal is left behind. */
async function bounded(
  { clock }: Context,
  { timeout, signal }: Setting,
  act: (signal: AbortSignal) => Promise<unknown>,
) {
  signal.throwIfAborted();
  const [stop, ended] = [new AbortController(), new AbortController()];
  const result = Promise.allSettled([(async () => act(AbortSignal.any([signal, stop.signal])))()]).finally(
    () => ended.abort(),
  );
  await clock.sleep(timeout, AbortSignal.any([signal, ended.signal])).catch(() => {});
  if (ended.signal.aborted && !signal.aborted) return (await result)[0];
  stop.abort(new Error("The Job timed out"));
  await clock.sleep(GRACE_MS, ended.signal).catch(() => {});
  signal.throwIfAborted();
  return "timeout";
}

/** Works on a Ticket, verifies it and lands it. It throws when the Claim is lost or the Run is stopped. */
export async function attempt(
  context: Context,
  { entry, ticket, brief }: Taken,
  plan: Plan,
  setting: Setting,
): Promise<Verdict> {
  const { id: claim, branch } = entry.lease;
  const { signal, workspace } = setting;
  const job = { ticket, brief, claim, branch, cwd: workspace?.folder, attempt: entry.attempts + 1 };
  const surely = <T>(act: () => Promise<T>) => persist(context, act, signal);

  const worked = await bounded(context, setting, (signal) => plan.work({ ...job, signal }));
  if (worked === "timeout") return failed("the agent ran out of time");
  if (worked.status === "rejected") return failed("the agent failed", messageOf(worked.reason));
  if (worked.value === TRY_LATER) return { kind: "later" };
  if (typeof worked.value === "number" && worked.value !== 0)
    return failed(`the agent exited with status ${worked.value}`);

  const { entry: held, sight } = await surely(() => holding(context, claim, { closedIsDone: true }));
  const { pull, subject } = sight;
  if (pull && pull.state !== "closed") setting.onPull(pull);
  if (pull?.state === "merged" || !subject?.issue.open) return { kind: "done" };
  if (pull?.state !== "open") return failed("the agent ended with no open pull request for the Ticket");
  if (!plan.verify && !plan.land) return { kind: "done" };

  const headOf = async () => (await surely(() => context.platform.mergeability(entry.repo, pull.number))).sha;
  let sha = await headOf();
  const local = await workspace?.commit();
  for (let looks = 1; workspace && local && local !== sha && looks < HEAD_LOOKS.times; looks++) {
    sha = await context.clock.sleep(HEAD_LOOKS.pauseMs, signal).then(headOf);
  }
  if (workspace && local !== sha)
    return failed("the worktree differs from the pull request: commit and push everything");

  if (plan.verify) {
    setting.onPhase("verifying");
    const verified = await bounded(context, setting, async (signal) => plan.verify?.({ ...job, signal }));
    if (verified === "timeout") return failed("verify ran out of time");
    if (verified.status === "rejected") return failed("verify failed", messageOf(verified.reason));
    const grading = wholeGrading(verified.value, ticket.criteria.length);
    if (!grading)
      return failed(
        "the output of verify could not be read",
        'it must grade each criterion once, as in {"met":[1,3],"unmet":[2]}',
      );
    const kept = Object.entries(grading).map(([name, numbers]) => [
      name,
      numbers.filter((number) => number <= MAX_GRADED),
    ]);
    await surely(() => grade(context, claim, Object.fromEntries(kept)));
    const unmet = unmetIn(grading);
    if (unmet) return failed(unmet);
  } else if (held.lease.criteria.some((key) => held.grades[key] === "unmet")) {
    return { kind: "done", why: "not landed, as the agent graded a criterion unmet" };
  }
  if (!plan.land) return { kind: "done", sha };

  // It stays held while it lands, so that a crash leaves it to be resumed.
  if (held.lease.slot) await surely(() => makeMove(context, held, pullOpened(pull, false)));
  setting.onPhase("landing");
  const end = await land(context, pull.number, sha, signal);
  if (end.step === "fail") return failed(end.why);
  return { kind: "done", sha, why: end.step === "leave" ? `not landed: ${end.why}` : undefined };
}

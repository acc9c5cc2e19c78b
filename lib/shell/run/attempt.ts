import { pullOpened } from "../../core/claims/agreement.ts";
import { type Grading, MAX_GRADED } from "../../core/claims/grades.ts";
import { FleetgateError, isFleetgateError, messageOf } from "../../core/errors.ts";
import { TRY_LATER } from "../../core/run/schedule.ts";
import { unmetIn, wholeGrading } from "../../core/run/verdict.ts";
import { undelivered } from "../../core/run/worktree.ts";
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
  /** A `blameless` failure is the host's, and never counts against the Ticket. */
  | { readonly kind: "failed"; readonly why: string; readonly detail?: string; readonly blameless?: boolean }
  /** A person's folder or branch is in the way. */
  | { readonly kind: "refused"; readonly detail: string }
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
): Promise<PromiseSettledResult<unknown> | "timeout"> {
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

/** A command that cannot start would fail every Ticket alike, so it stops the Run. */
function throwIfCannotStart(error: unknown): void {
  if (isFleetgateError(error) && error.details.cannotStart === true) throw error;
}

/** Runs `setup` in a worktree in which none has finished. It throws, and so stops the Run, if that fails. */
async function setUp(
  context: Context,
  plan: Plan,
  job: Omit<Job, "signal">,
  setting: Setting,
): Promise<void> {
  const { workspace } = setting;
  if (!plan.setup || !workspace || workspace.isSetUp) return;
  const failure = (why: string) =>
    new FleetgateError(
      "invalid-config",
      `Setup failed in the worktree of #${job.ticket.number}: ${why}`,
      "Correct the setup, and start the Run again. No attempt was counted.",
    );
  const ended = await bounded(context, setting, async (signal) => plan.setup?.({ ...job, signal }));
  if (ended === "timeout") throw failure("it ran out of time");
  if (ended.status === "rejected")
    throw isFleetgateError(ended.reason) ? ended.reason : failure(messageOf(ended.reason));
  if (typeof ended.value === "number" && ended.value !== 0)
    throw failure(`it exited with status ${ended.value}`);
  await workspace.markSetUp();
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

  await setUp(context, plan, job, setting);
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
  const exact = Boolean(plan.verify || plan.land);
  if (!exact && !workspace) return { kind: "done" };

  let sha: string;
  for (let looks = 1; ; looks++) {
    sha = (await surely(() => context.platform.mergeability(context, entry.repo, [pull.number])))[0]
      ?.sha as string;
    const why = workspace && undelivered(await workspace.compare({ branch: pull.branch, sha }), exact);
    if (!why) break;
    if (looks === HEAD_LOOKS.times) return failed(why);
    await context.clock.sleep(HEAD_LOOKS.pauseMs, signal);
  }
  if (!exact) return { kind: "done", sha };

  if (plan.verify) {
    setting.onPhase("verifying");
    const verify = async (hidden: number) => ({
      verified: await bounded(context, setting, async (signal) => plan.verify?.({ ...job, signal })),
      hint:
        hidden > 0 ? " (the worktree has files that were never committed, which verify does not see)" : "",
    });
    const { verified, hint } = await (workspace ? workspace.withoutUntracked(verify) : verify(0));
    if (verified === "timeout") return failed("verify ran out of time");
    if (verified.status === "rejected") {
      throwIfCannotStart(verified.reason);
      return failed(`verify failed${hint}`, messageOf(verified.reason));
    }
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
    if (unmet) return failed(unmet + hint);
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

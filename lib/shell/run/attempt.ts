import { type Grading, withinLimit } from "../../core/claims/grades.ts";
import { claimLost } from "../../core/claims/ids.ts";
import { FleetgateError, isFleetgateError, messageOf } from "../../core/errors.ts";
import { unmetIn, wholeGrading } from "../../core/run/grading.ts";
import { limitIn } from "../../core/run/limit.ts";
import { TRY_LATER } from "../../core/run/report.ts";
import { undelivered } from "../../core/run/worktree.ts";
import type { PullRequest } from "../../core/tickets/issue.ts";
import { clip } from "../../core/words.ts";
import { converge, type View } from "../claims/converge.ts";
import type { Context } from "../context.ts";
import type { Workspace } from "../ports/workspaces.ts";
import { poll, retryThroughOutage } from "../waiting.ts";
import type { Agent, Job } from "./agent.ts";

/** How long work that was told to stop is waited for. */
const GRACE_MS = 15_000;
/** A pull request shows a push after a moment. */
const PUSH_SHOWS_MS = 3000;

/**
 * Whose failure it is. An `agent` that crashes or delivers nothing may be broken for every Ticket; `work` was
 * done and found wanting; and a failure of the `host` never counts against the Ticket.
 */
export type Blame = "agent" | "work" | "host";

/** How an attempt came out. `why` is in fleetgate's own words, fit for GitHub; `detail` stays on this host. */
export interface AttemptResult {
  /** `later` is the agent's wish, and `refused` is a person's folder or branch in the way. */
  readonly kind: "done" | "failed" | "later" | "refused";
  readonly why?: string;
  readonly detail?: string;
  /** Every failure has one. */
  readonly blame?: Blame;
  /** The strictest check that a success passed, if it had any. */
  readonly by?: "verify" | "test";
  /** The head of the pull request, as it was checked. */
  readonly sha?: string;
  readonly grading?: Grading;
  /** The Ticket as it was seen once the agent had ended. */
  readonly seen?: View;
}

/** What an attempt needs of its Run. */
export interface Setting {
  readonly agent: Agent;
  readonly job: Job;
  readonly timeout: number;
  readonly workspace: Workspace | undefined;
  onVerifying(): void;
}

const failed = (blame: Blame, why: string, detail?: string): AttemptResult => ({
  kind: "failed",
  blame,
  why,
  detail,
});
const statusOf = (value: unknown) => (typeof value === "number" ? value : 0);

/** Runs the user's function until it ends or is stopped, and says which. One that ignores its signal is left behind. */
async function runWithTimeout(
  { clock }: Context,
  { timeout, job }: Setting,
  act: (job: Job) => Promise<unknown> | undefined,
): Promise<PromiseSettledResult<unknown> | "timeout"> {
  const { signal } = job;
  signal.throwIfAborted();
  const stop = new AbortController();
  const ended = new AbortController();
  const running = (async () => act({ ...job, signal: AbortSignal.any([signal, stop.signal]) }))();
  const result = Promise.allSettled([running]).finally(() => ended.abort());
  await clock.sleep(timeout, AbortSignal.any([signal, ended.signal])).catch(() => {});
  if (ended.signal.aborted && !signal.aborted) return (await result)[0];
  stop.abort(new Error("The Job timed out"));
  await clock.sleep(GRACE_MS, ended.signal).catch(() => {});
  signal.throwIfAborted();
  return "timeout";
}

/** Runs `setup` in a worktree in which none has finished. It throws, and so stops the Run, if that fails. */
async function setUp(context: Context, setting: Setting): Promise<void> {
  const { agent, job, workspace } = setting;
  if (!agent.setup || !workspace || workspace.isSetUp) return;
  const log = agent.setupLog?.(job);
  const failure = (why: string) =>
    new FleetgateError(
      "invalid-config",
      `Setup failed in the worktree of #${job.ticket.number}: ${why}`,
      `Correct the setup, and start the Run again. No attempt was counted.${log ? ` See ${log}` : ""}`,
      log ? { log } : {},
    );
  const ended = await runWithTimeout(context, setting, (job) => agent.setup?.(job));
  if (ended === "timeout") throw failure("it ran out of time");
  if (ended.status === "rejected")
    throw isFleetgateError(ended.reason) ? ended.reason : failure(messageOf(ended.reason));
  if (statusOf(ended.value) !== 0) throw failure(`it exited with status ${ended.value}`);
  await workspace.markSetUp();
}

/** The head of the pull request, unless the worktree holds work that it lacks. */
async function checkHead(
  context: Context,
  { agent, job, workspace }: Setting,
  pull: PullRequest,
): Promise<AttemptResult> {
  const exact = Boolean(agent.test || agent.verify || agent.land);
  let why: string | undefined;
  async function matches(sha: string | undefined): Promise<AttemptResult | undefined> {
    why = workspace && sha && undelivered(await workspace.compare({ branch: pull.branch, sha }), exact);
    return why ? undefined : { kind: "done", sha };
  }
  const readHead = async () =>
    (
      await retryThroughOutage(context, () => context.platform.mergeability(context, job.repo, [pull.number]))
    )[0]?.sha;
  const pauses = { firstMs: 1000, mostMs: 1000, endAt: context.clock.now() + PUSH_SHOWS_MS };
  const found = (await matches(pull.sha)) ?? (await poll(context, pauses, () => readHead().then(matches)));
  return found ?? failed("work", why ?? "");
}

/** Runs the test or verify on exactly the commit. It gives what that returned, or the failure if it did not return. */
async function examine(
  context: Context,
  setting: Setting,
  role: "test" | "verify",
): Promise<{ value?: unknown; hint: string; failure?: AttemptResult }> {
  const { agent, workspace } = setting;
  const name = role === "test" ? "the test" : role;
  const run = async (hidden: number) => ({
    ended: await runWithTimeout(context, setting, (job) => agent[role]?.(job)),
    hint: hidden > 0 ? ` (the worktree has files that were never committed, which ${name} does not see)` : "",
  });
  const { ended, hint } = await (workspace ? workspace.withoutUntracked(run) : run(0));
  if (ended === "timeout") return { hint, failure: failed("work", `${name} ran out of time`) };
  if (ended.status === "fulfilled") return { hint, value: ended.value };
  // A command that cannot start would fail every Ticket alike, so it stops the Run.
  if (isFleetgateError(ended.reason) && "cannotStart" in ended.reason.details) throw ended.reason;
  return { hint, failure: failed("work", `${name} failed${hint}`, messageOf(ended.reason)) };
}

async function test(context: Context, setting: Setting): Promise<AttemptResult> {
  const { value, hint, failure } = await examine(context, setting, "test");
  if (failure) return failure;
  if (value === false) return failed("work", `the test failed${hint}`);
  if (statusOf(value) !== 0)
    return failed("work", `the test failed${hint}`, `it exited with status ${value}`);
  return { kind: "done", by: "test" };
}

/** The failure, if the test has changed the worktree so that verify would not see the commit. */
async function spoiledByTest(
  { workspace }: Setting,
  branch: string,
  sha: string | undefined,
): Promise<AttemptResult | undefined> {
  const why = workspace && sha && undelivered(await workspace.compare({ branch, sha }), true);
  return why ? failed("work", `after the test, ${why}`) : undefined;
}

async function verify(context: Context, setting: Setting): Promise<AttemptResult> {
  const { job } = setting;
  const { value, hint, failure } = await examine(context, setting, "verify");
  if (failure) return failure;
  const grading = wholeGrading(value, job.ticket.criteria.length);
  if (!grading)
    return failed(
      "agent",
      "the output of verify could not be read",
      'it must grade each criterion once, as in {"met":[1,3],"unmet":[2]}',
    );
  const unmet = unmetIn(grading);
  return {
    ...(unmet ? failed("work", unmet + hint) : { kind: "done", by: "verify" }),
    grading: withinLimit(grading),
  };
}

/** Works on a Ticket and verifies it. It throws when the Claim is lost or the Run is stopped. */
export async function attempt(context: Context, setting: Setting): Promise<AttemptResult> {
  const { agent, job } = setting;
  await setUp(context, setting);
  const worked = await runWithTimeout(context, setting, (job) => agent.work(job));
  if (worked === "timeout") return failed("agent", "the agent ran out of time");
  if (worked.status === "rejected") {
    const message = messageOf(worked.reason);
    const limit = limitIn(message, context.config.run.limitPattern);
    if (limit === undefined) return failed("agent", "the agent failed", message);
    return {
      kind: "later",
      why: "the agent is at its usage limit",
      detail: clip(context.secrets.scrub(limit)),
    };
  }
  if (worked.value === TRY_LATER) return { kind: "later" };
  if (statusOf(worked.value) !== 0) return failed("agent", `the agent exited with status ${worked.value}`);

  const request = { number: job.ticket.number, claim: job.claim, wish: { type: "hold" } } as const;
  const seen = await retryThroughOutage(context, () => converge(context, request));
  const { pull, subject } = seen.observed;
  if (pull?.state === "merged" || subject?.issue.open === false) return { kind: "done", seen };
  if (seen.lost) throw claimLost(job.claim, seen.lost);
  if (pull?.state !== "open")
    return { ...failed("agent", "the agent ended with no open pull request for the Ticket"), seen };
  if (pull.base !== undefined && pull.base !== job.base) {
    const why = `its pull request is aimed at ${pull.base}, and must be aimed at ${job.base}`;
    return { ...failed("work", why), seen };
  }

  const head = await checkHead(context, setting, pull);
  if (head.kind !== "done" || !(agent.test || agent.verify)) return { ...head, seen };
  setting.onVerifying();
  const tested = agent.test && (await test(context, setting));
  if (!agent.verify || tested?.kind === "failed") return { ...head, ...tested, seen };
  const verified =
    (tested && (await spoiledByTest(setting, pull.branch, head.sha))) ?? (await verify(context, setting));
  return { ...head, ...verified, seen };
}

import { isHard, type Leased, type Usage } from "../../core/claims/board.ts";
import { reworkIn } from "../../core/claims/rework.ts";
import type { Sent } from "../../core/claims/situation.ts";
import { isFleetgateError, messageOf } from "../../core/errors.ts";
import { isSuccess, type JobProgress, type JobReport, jobOutcome } from "../../core/run/report.ts";
import { isToBlame, keyOf, type RunEvent, type RunState } from "../../core/run/state.ts";
import { addUsage } from "../../core/run/usage.ts";
import type { Taken } from "../claims/claim.ts";
import { type Converged, converge, isFresh } from "../claims/converge.ts";
import { holdClaim } from "../claims/hold.ts";
import { followLanding } from "../claims/land.ts";
import type { Context } from "../context.ts";
import { gate } from "../gate/queue.ts";
import type { Workspace, Workspaces } from "../ports/workspaces.ts";
import { randomId } from "../runtime.ts";
import { eitherSignal, fired } from "../signals.ts";
import { retryThroughOutage } from "../waiting.ts";
import type { Agent } from "./agent.ts";
import { type AttemptResult, attempt } from "./attempt.ts";
import { readUsage } from "./usage.ts";

/** What the Jobs of a Run share. */
export interface Run {
  readonly agent: Agent;
  readonly timeout: number;
  readonly workspaces: Workspaces | undefined;
  readonly state: RunState;
  /** Fires at the next event. */
  readonly changed: AbortSignal;
  dispatch(event: RunEvent): void;
  /** Has the next taking look for this Ticket's Rework. */
  expectRework(number: number): void;
  /** Its agent can do nothing for now. */
  tryLater(): void;
  /** Waits for the fleet to be resumed, if the Run waits at all, and says whether it was. */
  outwaitPause(): Promise<boolean>;
  /** Ends every Job, and the Run with `error`. */
  fail(error: unknown): void;
}

/** The Job's worktree, if the Run has any; or why there can be no attempt on this host. */
async function openWorkspace(
  context: Context,
  run: Run,
  entry: Leased,
  base: string,
): Promise<{ workspace?: Workspace; verdict?: AttemptResult }> {
  const { repo, number, lease } = entry;
  if (!run.workspaces) return {};
  let verdict: AttemptResult;
  try {
    const opened = await run.workspaces.open({ number, branch: lease.branch, base, fork: lease.fork });
    if ("folder" in opened) {
      if (opened.setAside)
        context.emit({
          type: "notice",
          message: `#${number}: earlier work is set aside in ${opened.setAside}`,
        });
      return { workspace: opened };
    }
    verdict = { kind: "refused", detail: opened.refused };
  } catch (error) {
    verdict = {
      kind: "failed",
      why: "its worktree could not be prepared",
      detail: messageOf(error),
      blame: "host",
    };
  }
  run.dispatch({ type: "pass-over", ticket: { repo, number }, now: context.clock.now() });
  return { verdict };
}

/** Tells the Run of a failure, and says whether it counts against the Ticket. */
async function failureCounts(
  context: Context,
  run: Run,
  entry: Leased,
  { blame }: AttemptResult,
): Promise<boolean> {
  const { repo, number, attempts, lastFailure } = entry;
  const isOwnFault = async () => {
    const { state } = await retryThroughOutage(context, () => context.boardOf(repo).read(context));
    return isHard(state, entry);
  };
  if (blame === "work" || (blame === "agent" && (await isOwnFault()))) return true;

  const last = blame === "agent" && attempts + 1 >= context.config.claims.attempts;
  run.dispatch({ type: "failed", failure: { repo, number, attempts, lastFailure }, last });
  while (run.state.active.get(keyOf(entry))?.stage === "in-doubt") await fired(run.changed);
  // Any but the last counts at once, and is refunded if the Run turns out to be to blame.
  return blame === "agent" && !(last && isToBlame(run.state));
}

/** Whether a Claim with no slot can have failed only for want of room for its pull request. */
async function foundNoRoom(
  context: Context,
  { lease, pull }: Leased,
  { seen }: AttemptResult,
): Promise<boolean> {
  if (lease.slot || pull !== undefined || seen?.observed.pull?.state === "open") return false;
  return gate(context).then(
    ({ open }) => !open,
    () => false,
  );
}

/** What there is to say about how a landing ended. */
export function landingDetail({ outcome, why }: Converged): string | undefined {
  return why && (outcome === "delivered" ? `not landed: ${why}` : why);
}

/** Carries one Ticket from its Claim to its outcome. Whatever happens, the Claim is given back. */
export async function runJob(
  context: Context,
  { entry, ticket, brief }: Taken,
  run: Run,
): Promise<JobReport> {
  const { repo, number, lease } = entry;
  const { agent, timeout } = run;
  const claim = lease.id;
  const hold = holdClaim(context, entry);
  // The Job's own end takes its lease off the board too, which must not look like a loss to its agent.
  const taken = new AbortController();
  const onLost = () => taken.abort(hold.signal.reason);
  hold.signal.addEventListener("abort", onLost);
  const signal = eitherSignal(taken.signal, context.signal);
  let known: Omit<JobReport, "outcome"> = {
    repo,
    number,
    title: ticket.title,
    claim,
    attempt: entry.attempts + 1,
    ...reworkIn(entry),
  };
  const tell = (state: JobProgress["state"]) => context.emit({ type: "job", job: { ...known, state } });
  let workspace: Workspace | undefined;
  let verdict: AttemptResult | undefined;
  let lost: string | undefined;
  let usage: Usage | undefined;

  function reportUsage(given: Usage): void {
    const more = readUsage(context, number, given);
    if (!more) return;
    usage = addUsage(usage, more);
    known = { ...known, ...usage };
    run.dispatch({ type: "used", usage: more });
  }

  tell("working");
  try {
    const stoppable = { ...context, signal };
    const readRepository = () => context.platform.repository(stoppable, repo);
    const base = lease.base ?? (await retryThroughOutage(stoppable, readRepository)).defaultBranch;
    ({ workspace, verdict } = await openWorkspace(stoppable, run, entry, base));
    if (verdict) known = { ...known, notStarted: true };
    const job = {
      repo,
      ticket,
      brief,
      claim,
      branch: lease.branch,
      base,
      cwd: workspace?.folder,
      attempt: known.attempt,
      signal,
      reportUsage,
    };
    verdict ??= await attempt(stoppable, {
      agent,
      job,
      timeout,
      workspace,
      onVerifying: () => tell("verifying"),
    });
  } catch (error) {
    const cause = signal.aborted ? signal.reason : error;
    if (isFleetgateError(cause, "claim-lost")) lost = cause.message;
    else if (!signal.aborted) run.fail(error);
  }
  hold.signal.removeEventListener("abort", onLost);

  try {
    if (verdict?.kind === "later") run.tryLater();
    if (verdict?.kind === "failed" && (await foundNoRoom(context, entry, verdict))) {
      verdict = { kind: "refused", detail: "the Gate has no room for its pull request" };
      run.dispatch({ type: "no-room" });
    }
    const { kind, why, detail, sha, by, grading, seen } = verdict ?? {};
    const counts = verdict && kind === "failed" && (await failureCounts(context, run, entry, verdict));
    const checked = sha === undefined ? undefined : { sha, by, land: Boolean(agent.land) };
    const wish = {
      type: "finish",
      done: kind === "done",
      failure: counts ? why : undefined,
      excused: verdict?.blame === "agent" && !counts,
      grading,
      usage,
      checked,
    } as const;
    const request = { number, claim, wish, worker: randomId(context, 8), sent: [] as Sent[], quiet: true };
    // The Run's signal ends the retries, and never the giving back itself.
    let result = await retryThroughOutage(context, () =>
      converge(
        { ...context, signal: undefined },
        { ...request, seen: seen && isFresh(context, seen) ? seen : undefined },
      ),
    );

    // An agent that ended its own Claim, as with a Hand-off, did so before its usage was read.
    if (usage && !result.entry.lease?.usage) {
      const moves = [{ type: "used", claim, usage }] as const;
      await retryThroughOutage(context, () =>
        context.boardOf(repo).commit(context, () => ({ moves, result: null })),
      );
    }

    const pull = result.observed.pull ?? seen?.observed.pull;
    if (pull && pull.state !== "closed") known = { ...known, pullRequest: pull.number, url: pull.url };
    if (result.outcome === "delivered" && agent.land) {
      run.dispatch({ type: "landing", ticket: entry });
      tell("landing");
      result = await followLanding(context, result, claim, run.outwaitPause);
      if (result.rework) run.expectRework(number);
    }

    const closed = kind === "done" && seen?.observed.subject?.issue.open === false;
    const outcome = jobOutcome(result.outcome, { failed: kind === "failed", closed });
    const said = [why, detail, landingDetail(result)].filter(Boolean).join(": ");
    known = { ...known, detail: said || (outcome === "lost" || outcome === "released" ? lost : undefined) };
    // Tidying is a courtesy: a worktree left behind is reused or ignored.
    await workspace?.close(isSuccess(outcome) ? sha : undefined).catch(() => {});
    tell(outcome);
    return { ...known, outcome };
  } finally {
    hold.stop();
  }
}

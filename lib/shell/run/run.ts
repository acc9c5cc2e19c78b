import { isFleetgateError, messageOf, withDetails } from "../../core/errors.ts";
import { totalCap } from "../../core/gate/admission.ts";
import { labelOfLane } from "../../core/gate/lanes.ts";
import { restMs } from "../../core/run/limit.ts";
import { isSuccess, type JobReport } from "../../core/run/report.ts";
import { FAILURES_TO_STOP } from "../../core/run/state.ts";
import { type RunReport, runReportOf } from "../../core/run/summary.ts";
import {
  actionFor,
  newRun,
  type PartEvent,
  partOf,
  reduceWhole,
  restsOf,
  roomFor,
} from "../../core/run/whole.ts";
import { nextDueMs } from "../../core/tickets/frontier.ts";
import type { Context } from "../context.ts";
import { laneNamed } from "../gate/lanes.ts";
import { checkedRepositories } from "../issues/repository.ts";
import type { Workspaces } from "../ports/workspaces.ts";
import { inEach, numbersFor, repoFailureOf, type Several } from "../repos.ts";
import { validate } from "../validate.ts";
import type { Agent } from "./agent.ts";
import { createDrain, type Drain, type Share } from "./drain.ts";
import { type RunOptions, runOptionsSchema } from "./options.ts";

/** What the Jobs of one repository are done with. */
export interface Tools {
  readonly agent: Agent;
  readonly workspaces?: Workspaces;
}

/** Says so if some of the Jobs can never have a slot. */
function noteLowCap(contexts: Several<Context>, lane: string, jobs: number): void {
  const [{ config, emit }] = contexts;
  if (config.gate.mode !== "enforce" || labelOfLane(config.lanes, lane) !== undefined) return;
  const repos = contexts.map(({ repo }) => repo());
  const cap = totalCap(repos, config.gate);
  const message = `the Gate's cap is ${cap}, so at most ${cap} of the ${jobs} Jobs can work on new Tickets; raise it under "gate" in fleetgate.json`;
  if (cap < jobs) emit({ type: "notice", message });
}

/** Drains the Frontier of each repository. The call's signal stops every Job and gives its Claim back. */
export async function run<Own extends Context>(
  contexts: Several<Own>,
  options: RunOptions,
  toolsFor: (context: Own) => Promise<Tools>,
): Promise<RunReport> {
  const [{ config, clock, platform, signal }] = contexts;
  const {
    jobs,
    label,
    base = config.run.base,
    timeout = config.run.timeout,
    for: forMs,
    maxTickets,
    maxCost,
  } = validate(runOptionsSchema, options, "The Run");
  const { dryRun, watch = false } = options;
  const named = numbersFor(contexts, options.numbers);
  const lane = laneNamed(contexts[0], options.lane);
  const checked = await checkedRepositories(contexts, {
    waits: watch,
    land: options.land,
    base,
    fresh: true,
  });
  const equipped = await inEach(checked.answers, async (context) => ({
    context,
    ...(await toolsFor(context)),
  }));
  signal?.throwIfAborted();
  const failed = [...checked.failed, ...equipped.failed];
  const tellFailure = (repo: string, error: unknown) =>
    contexts[0].emit({ type: "notice", repo, message: `left out of this Run: ${messageOf(error)}` });
  for (const { repo, message } of failed) tellFailure(repo, message);
  noteLowCap(checked.answers, lane, jobs);

  const limits = { jobs, watch, maxTickets, maxCost, sharesCap: config.gate.shared !== undefined };
  let whole = newRun(equipped.answers.map(({ context }) => context.repo()));
  let changed = new AbortController();
  const ended = new AbortController();
  const drains = new Map<string, Drain>();
  const dueIn = (repo: string) => nextDueMs(drains.get(repo)?.intake.left.skipped ?? [], platform.now());

  function dispatch(repo: string, event: PartEvent): void {
    const waiting = changed;
    whole = reduceWhole(whole, repo, event, limits);
    changed = new AbortController();
    waiting.abort();
  }

  const after = (ms: number, repo: string, event: PartEvent) =>
    clock.sleep(ms, ended.signal).then(
      () => dispatch(repo, event),
      () => {},
    );

  let toldOfNoCost = false;
  /** A budget that nothing is counted against would never end the Run. */
  function noteNoCost({ emit }: Context, report: JobReport): void {
    if (maxCost === undefined || toldOfNoCost) return;
    if (!isSuccess(report.outcome) || report.costUsd !== undefined) return;
    toldOfNoCost = true;
    const message = `#${report.number} reported no cost in FLEETGATE_USAGE, so --max-cost counts it as free`;
    emit({ type: "notice", message });
  }

  function shareOf(context: Context): Share {
    const repo = context.repo();
    const state = () => partOf(whole, repo).state;
    return {
      state,
      changed: () => changed.signal,
      dispatch: (event) => dispatch(repo, event),
      action: () => actionFor(whole, repo, limits, dueIn),
      room: () => roomFor(whole, repo, limits),
      onJobEnded: (report) => noteNoCost(context, report),
      tryLater() {
        if (!watch || state().stop) return dispatch(repo, { type: "stop", why: "agent-asked" });
        // Jobs that meet the same limit share one rest.
        if (state().resting) return;
        dispatch(repo, { type: "rest" });
        const ms = restMs(restsOf(whole));
        context.emit({ type: "rest", until: clock.now() + ms });
        after(ms, repo, { type: "rested" });
      },
      tellClosed(tickets) {
        for (const [other, { intake }] of drains)
          if (other !== repo && intake.unblock(tickets)) dispatch(other, { type: "unblocked" });
      },
    };
  }

  const orders = { named, lane, label, base, timeout, watch, dryRun };
  const parts = equipped.answers.map(({ context, agent, workspaces }) => {
    const drain = createDrain(context, { ...orders, agent, workspaces }, shareOf(context));
    drains.set(context.repo(), drain);
    return { context, repo: context.repo(), drain };
  });
  const firstRepo = equipped.answers[0].context.repo();
  signal?.addEventListener("abort", () => dispatch(firstRepo, { type: "stop", why: "interrupted" }));
  if (forMs !== undefined) after(forMs, firstRepo, { type: "stop", why: "time-up" });

  const errors: { context: Context; error: unknown }[] = [];
  await Promise.all(
    parts.map(async ({ context, repo, drain }) => {
      const end = await drain.run();
      if (end) errors.push({ context, ...end });
      if (end && errors.length < parts.length) tellFailure(repo, end.error);
      // Under `watch` the summary may be a night away.
      const othersGoOn = whole.parts.some(({ state, absent }) => !state.stop && absent !== "left");
      if (othersGoOn && partOf(whole, repo).state.stop === "failures")
        tellFailure(repo, `${FAILURES_TO_STOP} Tickets failed in a row. Check the agent and its logs`);
    }),
  );
  ended.abort();

  const fatal = errors.length === parts.length ? errors.shift() : undefined;
  const report = runReportOf(
    parts.map(({ repo, drain: { intake } }) => {
      const { left, paused, closed } = intake;
      return { repo, state: partOf(whole, repo).state, left, paused, closed };
    }),
    [...failed, ...errors.map(({ context, error }) => repoFailureOf(context, error))],
    named,
  );
  if (!fatal) return report;
  throw isFleetgateError(fatal.error) ? withDetails(fatal.error, report) : fatal.error;
}

import * as v from "valibot";
import { movesOn } from "../../core/claims/moves.ts";
import type { Paused } from "../../core/claims/pause.ts";
import { isFleetgateError, withDetails } from "../../core/errors.ts";
import { scopesOf } from "../../core/gate/admission.ts";
import { labelOfLane } from "../../core/gate/lanes.ts";
import { describeGate, type Gate } from "../../core/gate/verdict.ts";
import { restMs } from "../../core/run/limit.ts";
import { isSuccess, type JobReport, type Stop } from "../../core/run/report.ts";
import {
  isToBlame,
  keyOf,
  NEW_RUN,
  nextAction,
  type RunEvent,
  type RunState,
  reduce,
  roomIn,
  unwanted,
  withinBudget,
} from "../../core/run/state.ts";
import { nextDueMs, type Skipped, type Ticket } from "../../core/tickets/frontier.ts";
import { DAY_MS, MINUTE_MS } from "../../core/time.ts";
import { awaitResume } from "../board/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { laneNamed } from "../gate/lanes.ts";
import { createIntake } from "../intake/intake.ts";
import { checkRepository } from "../issues/repository.ts";
import { distinctNumbers } from "../issues/subjects.ts";
import type { Workspaces } from "../ports/workspaces.ts";
import { postWarnings } from "../tickets/guard.ts";
import { ticketsOf } from "../tickets/specs.ts";
import { duration, matching, validate, whole } from "../validate.ts";
import { retryThroughOutage } from "../waiting.ts";
import type { Agent } from "./agent.ts";
import { fired, type Run, runJob } from "./job.ts";
import { adoptLandings } from "./landings.ts";
import { dollars } from "./usage.ts";

/** Short, so that a crash strands its Tickets soon. */
const RUN_TTL_MS = 15 * MINUTE_MS;

/** What a Run does, and to which Tickets. */
export interface RunOptions extends Omit<Agent, "setupLog">, DryRun {
  /** Take only these. A Spec's number stands for its Tickets. */
  readonly numbers?: readonly number[];
  /** How many Tickets are worked on at once. Default: 1. */
  readonly jobs?: number;
  /** The longest that `work`, or `verify`, may take, such as `"60m"`. Default: `run.timeout`. */
  readonly timeout?: string;
  /** With nothing left, wait for more instead of ending. */
  readonly watch?: boolean;
  /** Take no more once this many different Tickets have been claimed. */
  readonly maxTickets?: number;
  /** Take no more after this long, such as `"8h"`. */
  readonly for?: string;
  /** Take no more once its agents have reported this many dollars. */
  readonly maxCost?: number;
  readonly lane?: string;
  /** The branch that work is cut from and merged into. Default: `run.base`, else the default branch. */
  readonly base?: string;
}

/** What a Run did. If it ends in an error, the error's `details` hold the same fields. */
export interface RunReport {
  /** Each Ticket's last attempt, by number. */
  readonly tickets: readonly JobReport[];
  /** What is left, and why. */
  readonly skipped: readonly Skipped[];
  /** Tickets that could have been taken when it ended. A dry run lists them all. */
  readonly untaken: readonly Ticket[];
  /** Why it took no more, if not for lack of Tickets. */
  readonly stopped?: Stop;
  /** Present when a pause is why it ended. */
  readonly paused?: Paused;
  /** What all its attempts cost, if any agent said. */
  readonly costUsd?: number;
  /** Present when a closed Gate is why it ended, or would be. */
  readonly gate?: Gate;
}

const someTime = v.pipe(duration, v.minValue(1, "Write a time above zero."));

const optionsSchema = v.object({
  work: v.function("Give an async function."),
  setup: v.optional(v.function("Give an async function.")),
  verify: v.optional(v.function("Give an async function.")),
  base: v.optional(matching(/^[^\s:~^?*[\\-][^\s:~^?*[\\]*$/, "Write the name of a branch.")),
  jobs: v.optional(whole(1, 1000), 1),
  timeout: v.optional(someTime),
  for: v.optional(someTime),
  maxTickets: v.optional(whole(1)),
  maxCost: v.optional(v.pipe(dollars, v.gtValue(0, "Write an amount above zero."))),
});

/** Takes back the attempts that were counted before the Run found that it was to blame. */
async function refund(context: Context, state: RunState): Promise<void> {
  if (!isToBlame(state)) return;
  // Latest first, so that a Ticket that failed twice ends as it was before the first.
  const moves = state.failures
    .toReversed()
    .flatMap(({ attempts, lastFailure, ...ticket }) =>
      movesOn(ticket, "", [{ type: "refund", attempts, lastFailure }]),
    );
  await context.boardOf(context.repo()).commit(context, () => ({ moves, result: null }));
}

/** Says so if some of the Jobs can never have a slot. */
function noteLowCap({ config, emit, repo }: Context, lane: string, jobs: number): void {
  if (config.gate.mode !== "enforce" || labelOfLane(config.lanes, lane) !== undefined) return;
  const cap = Math.min(...scopesOf(repo(), config.gate).map((scope) => scope.cap));
  const message = `the Gate's cap is ${cap}, so at most ${cap} of the ${jobs} Jobs can work on new Tickets; raise it under "gate" in fleetgate.json`;
  if (cap < jobs) emit({ type: "notice", message });
}

/** Drains the Frontier. The call's signal stops every Job and gives its Claim back. */
export async function run(given: Context, options: RunOptions, workspaces?: Workspaces): Promise<RunReport> {
  const {
    jobs,
    base = given.config.run.base,
    timeout = given.config.run.timeout,
    for: forMs,
    ...budget
  } = validate(optionsSchema, options, "The Run");
  const { dryRun, watch = false } = options;
  const named = distinctNumbers(options.numbers ?? []);
  const lane = laneNamed(given, options.lane);
  const repo = given.repo();
  await checkRepository(given, options);
  given.signal?.throwIfAborted();
  noteLowCap(given, lane, jobs);

  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(given.signal ? [given.signal] : [])]);
  // Nobody is there to come back later, so a Run outwaits any stop.
  const context = { ...given, signal, maxWait: DAY_MS, defersMoves: true };
  let state = NEW_RUN;
  let changed = new AbortController();
  /** Fires once the Run takes no more Tickets. */
  const stopping = new AbortController();
  const ended = new AbortController();
  const after = (ms: number, event: RunEvent) =>
    context.clock.sleep(ms, ended.signal).then(
      () => self.dispatch(event),
      () => {},
    );
  let paused: Paused | undefined;
  let toldOfNoCost = false;

  /** A budget that nothing is counted against would never end the Run. */
  function noteNoCost(report: JobReport | undefined): void {
    if (budget.maxCost === undefined || toldOfNoCost) return;
    if (!report || !isSuccess(report.outcome) || report.costUsd !== undefined) return;
    toldOfNoCost = true;
    const message = `#${report.number} reported no cost in FLEETGATE_USAGE, so --max-cost counts it as free`;
    context.emit({ type: "notice", message });
  }

  const self: Run = {
    agent: options,
    timeout,
    workspaces,
    get state() {
      return state;
    },
    get changed() {
      return changed.signal;
    },
    dispatch(event) {
      const waiting = changed;
      state = withinBudget(reduce(state, event), budget);
      if (state.stop) stopping.abort();
      changed = new AbortController();
      waiting.abort();
    },
    expectRework() {
      intake.expectRework();
      self.dispatch({ type: "changed" });
    },
    tryLater() {
      if (!watch || state.stop) return self.dispatch({ type: "stop", why: "agent-asked" });
      // Jobs that meet the same limit share one rest.
      if (state.resting) return;
      self.dispatch({ type: "rest" });
      const ms = restMs(state.rests);
      context.emit({ type: "rest", until: context.clock.now() + ms });
      after(ms, { type: "rested" });
    },
    async outwaitPause() {
      if (!watch) return false;
      const waiter = { ...context, signal: stopping.signal };
      await retryThroughOutage(waiter, () => awaitResume(waiter)).catch((error) => {
        if (!state.stop) throw error;
      });
      return !state.stop;
    },
    fail(error) {
      self.dispatch({ type: "stop", why: "error" });
      halt.abort(error);
    },
  };
  signal.addEventListener("abort", () => self.dispatch({ type: "stop", why: "interrupted" }));

  let lastGate = "";
  const intake = createIntake(context, {
    lane,
    base,
    dryRun,
    managed: true,
    waits: !dryRun,
    checksOut: Boolean(workspaces),
    ttl: Math.min(RUN_TTL_MS, given.config.claims.ttl),
    named: () => ticketsOf(context, named),
    room: () => roomIn(state, jobs, budget.maxTickets),
    except: () => unwanted(state, context.clock.now()).map(({ number }) => number),
    needsSlots: () => state.needsSlots,
    onTaken(taken) {
      const ticket = taken.entry;
      self.dispatch({ type: "taken", ticket });
      runJob(context, taken, self)
        .catch((error) => void self.fail(error))
        .then((report) => {
          noteNoCost(report);
          self.dispatch({ type: "ended", ticket, report });
        });
    },
    onSwept(swept) {
      for (const { number, outcome } of swept)
        state = reduce(state, { type: "swept", ticket: { repo, number }, outcome });
    },
    onGate(gate) {
      const message = `${gate.open ? "" : "the Gate is closed: "}${describeGate(gate)}`;
      if (message !== lastGate) context.emit({ type: "queue", message, full: gate.full });
      lastGate = message;
    },
  });

  // A warning that fails is still due when the Frontier is next read, and at the end.
  let warning: Promise<unknown> | undefined;
  const warn = () =>
    postWarnings(context, intake.left.warnings, { patient: false })
      .catch(() => {})
      .finally(() => {
        warning = undefined;
      });

  if (forMs !== undefined) after(forMs, { type: "stop", why: "time-up" });
  if (options.land && !dryRun)
    await adoptLandings(context, self, () => ticketsOf(context, named), ended.signal);

  for (let lookedLast = false; ; ) {
    const action = nextAction(state, {
      jobs,
      watch,
      nextDueMs: nextDueMs(intake.left.skipped, context.platform.now()),
    });
    const woken = changed.signal;
    // Checks finish unseen, so a Run that has worked ends only on a fresh look at its pull requests.
    if (action === "end" && !lookedLast && !state.stop && state.reports.size > 0) {
      lookedLast = true;
      self.expectRework();
      continue;
    }
    if (action !== "take" && action !== "end") lookedLast = false;
    if (action === "end" || (dryRun && action !== "take")) break;
    try {
      if (action === "take") {
        self.dispatch({ type: "read-started" });
        await retryThroughOutage(context, intake.take);
        if (!dryRun) warning ??= warn();
        paused = intake.paused;
        if (paused && (!watch || dryRun)) self.dispatch({ type: "stop", why: "paused" });
      } else if (action === "poll") {
        await retryThroughOutage({ ...context, signal: woken }, () => intake.change(woken));
        self.dispatch({ type: "changed" });
      } else if (action === "count-failures") self.dispatch({ type: action });
      else await fired(woken);
    } catch (error) {
      const laneMayOpen = isFleetgateError(error, "gate-closed") && (watch || state.active.size > 0);
      const cutShort = signal.aborted || (action === "poll" && woken.aborted);
      if (!laneMayOpen && !cutShort) self.fail(error);
    }
  }

  ended.abort();
  try {
    await Promise.all([refund(context, state), warning]);
    if (!state.stop && !dryRun) {
      await intake.readAll();
      await postWarnings(context, intake.left.warnings, { patient: true });
    }
  } catch (error) {
    if (!signal.aborted) self.fail(error);
  }
  await context.boardOf(repo).flush(context).catch(self.fail);

  const isLeft = ({ number }: { number: number }) => !state.reports.has(keyOf({ repo, number }));
  const isNews = ({ number, reason }: Skipped) =>
    named.includes(number) || (reason !== "claimed" && reason !== "closed");
  const report = {
    tickets: [...state.reports.values()].sort((a, b) => a.number - b.number),
    skipped: intake.left.skipped.filter(isLeft).filter(isNews),
    untaken: intake.left.frontier.filter(isLeft),
    stopped: state.stop,
    ...(state.stop === "paused" && { paused }),
    ...(state.usage?.costUsd !== undefined && { costUsd: state.usage.costUsd }),
    gate: state.stop ? undefined : intake.closed,
  };
  if (!halt.signal.aborted) return report;
  const { reason } = halt.signal;
  throw isFleetgateError(reason) ? withDetails(reason, report) : reason;
}

import * as v from "valibot";
import { isFleetgateError, withDetails } from "../../core/errors.ts";
import type { Gate } from "../../core/gate/verdict.ts";
import { decide, type JobReport, type Stop } from "../../core/run/schedule.ts";
import type { Skipped, Ticket } from "../../core/tickets/frontier.ts";
import { DAY_MS, MINUTE_MS } from "../../core/time.ts";
import { checkRepository } from "../claims/repository.ts";
import { nextDueMs } from "../claims/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { laneNamed } from "../gate/lanes.ts";
import type { Workspaces } from "../ports/workspaces.ts";
import { distinctNumbers } from "../tickets/subjects.ts";
import { duration, validate, whole } from "../validate.ts";
import type { Plan } from "./attempt.ts";
import { createIntake } from "./intake.ts";
import { type Crew, runJob } from "./jobs.ts";
import { createKeeper } from "./keeper.ts";
import { persist } from "./persist.ts";
import { createStreak } from "./streak.ts";

/** Short, so that a crash strands its Tickets soon. */
const RUN_TTL_MS = 15 * MINUTE_MS;
/** How long a Ticket that could be given no worktree is left to other hosts. */
const PASS_OVER_MS = 10 * MINUTE_MS;

/** What a Run does, and to which Tickets. */
export interface RunOptions extends Plan, DryRun {
  /** Take only these. A Spec's number stands for its Tickets. */
  readonly numbers?: readonly number[];
  /** How many Tickets are worked on at once. Default: 1. */
  readonly jobs?: number;
  /** The longest that `work`, or `verify`, may take, such as `"60m"`. Default: `run.timeout`. */
  readonly timeout?: string;
  /** With nothing left, wait for more instead of ending. */
  readonly watch?: boolean;
  readonly lane?: string;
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
  /** Present when a closed Gate is why it ended. */
  readonly gate?: Gate;
}

const optionsSchema = v.object({
  work: v.function("Give an async function."),
  setup: v.optional(v.function("Give an async function.")),
  verify: v.optional(v.function("Give an async function.")),
  jobs: v.optional(whole(1, 1000), 1),
  timeout: v.optional(v.pipe(duration, v.minValue(1, "Write a time above zero."))),
});

/** Drains the Frontier. The fleet's signal stops every Job and gives its Claim back. */
export async function run(given: Context, options: RunOptions, workspaces?: Workspaces): Promise<RunReport> {
  const { jobs, timeout = given.config.run.timeout } = validate(optionsSchema, options, "The Run");
  const named = distinctNumbers(options.numbers ?? []);
  const lane = laneNamed(given, options.lane);
  await checkRepository(given);
  given.signal?.throwIfAborted();

  // Nobody is there to come back later, so a Run outwaits any stop.
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(given.signal ? [given.signal] : [])]);
  const context = { ...given, signal, maxWait: DAY_MS };
  const steady = { ...context, signal: undefined };
  const ttl = Math.min(RUN_TTL_MS, given.config.claims.ttl);
  const active = new Map<number, Parameters<Crew["moved"]>[1]>();
  const counted = (state: string) => [...active.values()].filter((other) => other === state).length;
  const reports = new Map<number, JobReport>();
  const passedOverUntil = new Map<number, number>();
  let [stale, nudge] = [true, new AbortController()];
  let stop: Stop | undefined;

  const crew: Crew = {
    plan: options,
    timeout,
    workspaces,
    signal,
    keeper: createKeeper(context, ttl),
    streak: createStreak(steady),
    stop(why, error) {
      stop ??= why;
      if (why === "error") halt.abort(error);
      nudge.abort();
    },
    passOver: (number) => void passedOverUntil.set(number, given.clock.now() + PASS_OVER_MS),
    moved(number, to) {
      if (to) active.set(number, to);
      else active.delete(number);
      stale ||= to !== "working";
      nudge.abort();
    },
  };

  const intake = createIntake(context, {
    named,
    lane,
    ttl,
    dryRun: options.dryRun,
    held: () => [...active.keys()],
    passedOver: () =>
      [...passedOverUntil].flatMap(([number, until]) => (until > given.clock.now() ? [number] : [])),
    checksOut: Boolean(workspaces),
    hasRoom: () => !stop && !signal.aborted && counted("working") < jobs,
    onTaken(taken) {
      const { number } = taken.ticket;
      crew.moved(number, "working");
      runJob(steady, taken, crew)
        .then(
          (report) => reports.set(number, report),
          (error) => crew.stop("error", error),
        )
        .finally(() => crew.moved(number, undefined));
    },
    onSwept(swept) {
      for (const { number, outcome } of swept) {
        const report = reports.get(number);
        const reviewed = outcome === "merged" || outcome === "handed-off";
        if (reviewed && report?.outcome === "delivered") reports.set(number, { ...report, outcome });
      }
    },
  });

  signal.addEventListener("abort", () => crew.stop("interrupted"));
  for (;;) {
    nudge = new AbortController();
    const woken = nudge.signal;
    const step = decide({
      jobs,
      stale,
      stop,
      watch: Boolean(options.watch),
      working: counted("working"),
      landing: counted("landing"),
      inDoubt: counted("in-doubt"),
      nextDueMs: nextDueMs(intake.left.skipped, context.platform.now()),
    });
    if (step === "end" || (options.dryRun && step !== "take")) break;
    try {
      if (step === "take") {
        stale = false;
        await persist(context, intake.take);
      } else if (step === "poll") {
        await persist(context, () => intake.change(woken), woken);
        stale = true;
      } else {
        const moved = new Promise((resolve) => woken.addEventListener("abort", resolve));
        if (step === "count-failures") crew.streak.settle(false);
        await moved;
      }
    } catch (error) {
      const laneMayOpen = isFleetgateError(error, "gate-closed") && (options.watch || active.size > 0);
      const cutShort = signal.aborted || (step === "poll" && woken.aborted);
      if (!laneMayOpen && !cutShort) crew.stop("error", error);
    }
  }

  await Promise.all([crew.keeper.end(), crew.streak.refund(), intake.end(!stop)]).catch(
    (error) => signal.aborted || crew.stop("error", error),
  );

  const isLeft = ({ number }: { number: number }) => !reports.has(number);
  const isNews = ({ number, reason }: Skipped) =>
    named.includes(number) || (reason !== "claimed" && reason !== "closed");
  const report = {
    tickets: [...reports.values()].sort((a, b) => a.number - b.number),
    skipped: intake.left.skipped.filter(isLeft).filter(isNews),
    untaken: intake.left.frontier.filter(isLeft),
    stopped: stop,
    gate: stop ? undefined : intake.closed,
  };
  if (!halt.signal.aborted) return report;
  const { reason } = halt.signal;
  throw isFleetgateError(reason) ? withDetails(reason, report) : reason;
}

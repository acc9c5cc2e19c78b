import * as v from "valibot";
import { entriesOf, isStranded } from "../../core/claims/board.ts";
import { isFleetgateError, withDetails } from "../../core/errors.ts";
import { describeGate, type Gate } from "../../core/gate/verdict.ts";
import { decide, type JobReport, type Stop } from "../../core/run/schedule.ts";
import type { Skipped, Ticket } from "../../core/tickets/frontier.ts";
import { checkRepository, sweepAndSurvey, takeFrom } from "../claims/next.ts";
import type { SweepReport } from "../claims/sweep.ts";
import type { Taken, Terms } from "../claims/take.ts";
import { createWatch, nextDueMs } from "../claims/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { laneNamed, requireOpenLane } from "../gate/lanes.ts";
import { createAdmission } from "../gate/slots.ts";
import type { Workspaces } from "../ports/workspaces.ts";
import type { Survey } from "../tickets/frontier.ts";
import { postWarnings } from "../tickets/guard.ts";
import { ticketsOf } from "../tickets/specs.ts";
import { distinctNumbers } from "../tickets/subjects.ts";
import { duration, validate, whole } from "../validate.ts";
import type { Plan } from "./attempt.ts";
import { type Crew, runJob } from "./jobs.ts";
import { createKeeper } from "./keeper.ts";
import { persist } from "./persist.ts";
import { createStreak } from "./streak.ts";

/** Short, so that a crash strands its Tickets soon. */
const RUN_TTL_MS = 15 * 60_000;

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

  // Nobody is there to come back later, so a Run outwaits any stop.
  const halt = new AbortController();
  const signal = AbortSignal.any([halt.signal, ...(given.signal ? [given.signal] : [])]);
  const [context, steady] = [given.under(signal, "patient"), given.under(undefined, "patient")];
  const ttl = Math.min(RUN_TTL_MS, given.config.claims.ttl);
  const watch = createWatch(context);
  const active = new Map<number, Parameters<Crew["moved"]>[1]>();
  const reports = new Map<number, JobReport>();
  let survey: Survey & SweepReport = { frontier: [], skipped: [], warnings: [], swept: [] };
  let [stale, nudge] = [true, new AbortController()];
  let stop: Stop | undefined;
  let failure: { error: unknown } | undefined;
  let gate: Gate | undefined;
  let warning: Promise<unknown> | undefined;

  const wake = () => nudge.abort();
  const crew: Crew = {
    plan: options,
    timeout,
    workspaces,
    signal,
    keeper: createKeeper(context, ttl),
    streak: createStreak(steady),
    stop(why, error) {
      stop ??= why;
      if (why === "error") failure ??= { error };
      if (why === "error") halt.abort(error);
      wake();
    },
    moved(number, to) {
      active.set(number, to);
      stale ||= to !== "working";
      wake();
    },
  };
  const counted = (state: string) => [...active.values()].filter((other) => other === state).length;
  const hasRoom = () => !stop && !signal.aborted && counted("working") < jobs;

  let lastSeen = "";
  function onGate(seen: Gate): void {
    const message = `${seen.open ? "" : "the Gate is closed: "}${describeGate(seen)}`;
    if (message !== lastSeen) context.emit({ type: "queue", message, full: seen.full });
    lastSeen = message;
  }

  function start(taken: Taken): void {
    const { number } = taken.ticket;
    active.set(number, "working");
    runJob(steady, taken, crew)
      .then(
        (report) => reports.set(number, report),
        (error) => crew.stop("error", error),
      )
      .finally(() => {
        active.delete(number);
        stale = true;
        wake();
      });
  }

  async function take(): Promise<void> {
    stale = false;
    await watch.mark();
    const numbers = await ticketsOf(context, named);
    survey = await sweepAndSurvey(context, numbers, { except: [...active.keys()], dryRun: options.dryRun });
    for (const { number, outcome } of survey.swept) {
      const report = reports.get(number);
      if (report?.outcome === "delivered" && (outcome === "merged" || outcome === "handed-off"))
        reports.set(number, { ...report, outcome });
    }
    if (options.dryRun) return;
    await requireOpenLane(context, lane);

    const admission = createAdmission(context, lane, onGate);
    // After a long stop the Run's own leases have lapsed. Their slots are not free: they are about to be renewed.
    const admit: Terms["admit"] = async (board, entry, now) => {
      const behind = [...entriesOf(board, entry.repo).values()].some(
        (own) => active.has(own.number) && isStranded(own, now),
      );
      return behind ? undefined : admission.admit(board, entry, now);
    };
    let frontier = survey.frontier.filter(({ number }) => !active.has(number));
    while (hasRoom() && frontier.length > 0) {
      const { taken, skipped } = await takeFrom(
        context,
        { frontier, skipped: survey.skipped },
        { ttl, managed: true, admit },
      );
      const gone = new Set([taken?.ticket, ...skipped].map((item) => item?.number));
      frontier = frontier.filter(({ number }) => !gone.has(number));
      survey = { ...survey, frontier, skipped };
      if (!taken) break;
      start(taken);
    }
    gate = admission.closed;
    warning ??= postWarnings(context, survey.warnings, { patient: false })
      .catch(() => {})
      .finally(() => {
        warning = undefined;
      });
  }

  signal.addEventListener("abort", wake);
  for (;;) {
    nudge = new AbortController();
    if (signal.aborted) stop ??= "interrupted";
    const state = {
      jobs,
      stale,
      stop,
      working: counted("working"),
      landing: counted("landing"),
      inDoubt: counted("in-doubt"),
    };
    const step = decide({
      ...state,
      watch: Boolean(options.watch),
      nextDueMs: nextDueMs(survey.skipped, context.platform.now()),
    });
    if (step === "end" || (options.dryRun && step !== "take")) break;
    const woken = nudge.signal;
    try {
      if (step === "take") await persist(context, take);
      else if (step === "poll")
        stale = await persist(context, () => watch.change(survey, woken), woken).then(() => true);
      else {
        const moved = new Promise((resolve) => woken.addEventListener("abort", resolve));
        if (step === "count-failures") crew.streak.settle(false);
        await moved;
      }
    } catch (error) {
      if (isFleetgateError(error, "gate-closed") && (options.watch || active.size > 0)) continue;
      if (!signal.aborted && !(step === "poll" && woken.aborted)) crew.stop("error", error);
    }
  }

  await Promise.all([crew.keeper.end(), warning]);
  const tidy = async () => {
    await crew.streak.refund();
    if (!stop && !options.dryRun) await postWarnings(context, survey.warnings, { patient: true });
  };
  await tidy().catch((error) => signal.aborted || crew.stop("error", error));

  const left = <T extends { number: number }>(items: readonly T[]) =>
    items.filter(({ number }) => !reports.has(number));
  const unasked = ({ number, reason }: Skipped) =>
    !named.includes(number) && (reason === "claimed" || reason === "closed");
  const skipped = left(survey.skipped).filter((skip) => !unasked(skip));
  const report = {
    tickets: [...reports.values()].sort((a, b) => a.number - b.number),
    skipped,
    untaken: left(survey.frontier),
    stopped: stop,
    gate: stop ? undefined : gate,
  };
  if (!failure) return report;
  throw isFleetgateError(failure.error) ? withDetails(failure.error, report) : failure.error;
}

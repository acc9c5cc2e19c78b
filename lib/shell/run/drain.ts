import type { TicketKey } from "../../core/claims/board.ts";
import { movesOn } from "../../core/claims/moves.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { describeGate } from "../../core/gate/gate.ts";
import type { JobReport } from "../../core/run/report.ts";
import { isToBlame, type RunState, unwanted } from "../../core/run/state.ts";
import type { PartAction, PartEvent } from "../../core/run/whole.ts";
import { DAY_MS, MINUTE_MS } from "../../core/time.ts";
import { awaitResume } from "../board/watch.ts";
import type { Context, DryRun } from "../context.ts";
import { createIntake, type Intake } from "../intake/intake.ts";
import { eitherSignal, fired } from "../signals.ts";
import { postWarnings } from "../tickets/guard.ts";
import { ticketsOf } from "../tickets/specs.ts";
import { isOutage, retryThroughOutage } from "../waiting.ts";
import { type Run, runJob } from "./job.ts";
import { adoptLandings } from "./landings.ts";

/** Short, so that a crash strands its Tickets soon. */
const RUN_TTL_MS = 15 * MINUTE_MS;

/** Which of a repository's Tickets a Run takes, and what it does with them. */
export interface Orders extends Pick<Run, "agent" | "timeout" | "workspaces">, DryRun {
  readonly named: readonly number[];
  readonly lane: string;
  readonly label?: string;
  readonly base?: string;
  readonly watch: boolean;
}

/** The whole Run, as one repository's part sees it. */
export interface Share {
  state(): RunState;
  /** Fires at the next event of any part. */
  changed(): AbortSignal;
  dispatch(event: PartEvent): void;
  action(): PartAction;
  room(): number;
  tryLater(): void;
  onJobEnded(report: JobReport): void;
  /** Tells the other parts that these issues have closed. */
  tellClosed(tickets: readonly TicketKey[]): void;
}

/** The loop of a Run on one repository. */
export interface Drain {
  readonly intake: Intake;
  /** Takes Tickets until the part ends. It resolves with the error that ended it, if one did. */
  run(): Promise<{ error: unknown } | undefined>;
}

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

const closedItsIssue = (report: JobReport | undefined) =>
  report?.outcome === "merged" || report?.outcome === "closed";

/** Creates the {@link Drain} of the call's repository. An error in it stops its own Jobs, and no other's. */
export function createDrain(given: Context, orders: Orders, share: Share): Drain {
  const { watch, dryRun, workspaces } = orders;
  const repo = given.repo();
  const halt = new AbortController();
  const signal = eitherSignal(halt.signal, given.signal);
  // Nobody is there to come back later, so a Run outwaits any stop.
  const context = { ...given, signal, maxWait: DAY_MS, defersMoves: true };
  const named = () => ticketsOf(context, orders.named);

  /** A signal that fires once an event has made `holds` true. */
  function signalWhen(holds: () => boolean): AbortSignal {
    const controller = new AbortController();
    const look = () => (holds() ? controller.abort() : share.changed().addEventListener("abort", look));
    look();
    return controller.signal;
  }
  const stopping = signalWhen(() => share.state().stop !== undefined);

  const run: Run = {
    ...orders,
    get state() {
      return share.state();
    },
    get changed() {
      return share.changed();
    },
    dispatch(event) {
      if (event.type === "ended") {
        intake.expectUnblocked();
        if (closedItsIssue(event.report)) share.tellClosed([event.ticket]);
      }
      share.dispatch(event);
    },
    expectRework(number) {
      intake.expectRework(number);
      share.dispatch({ type: "changed" });
    },
    tryLater: share.tryLater,
    async outwaitPause() {
      if (!watch) return false;
      const waiter = { ...context, signal: stopping };
      await retryThroughOutage(waiter, () => awaitResume(waiter)).catch((error) => {
        if (!run.state.stop) throw error;
      });
      return !run.state.stop;
    },
    fail(error) {
      share.dispatch({ type: "stop", why: "error" });
      halt.abort(error);
    },
  };

  let lastGate = "";
  const intake = createIntake(context, {
    lane: orders.lane,
    only: orders.label,
    base: orders.base,
    dryRun,
    managed: true,
    waits: !dryRun,
    checksOut: Boolean(workspaces),
    ttl: Math.min(RUN_TTL_MS, given.config.claims.ttl),
    named,
    room: share.room,
    except: () => unwanted(run.state, context.clock.now()).map(({ number }) => number),
    needsSlots: () => run.state.needsSlots,
    onClosed: share.tellClosed,
    onTaken(taken) {
      const ticket = taken.entry;
      run.dispatch({ type: "taken", ticket });
      runJob(context, taken, run)
        .catch((error) => void run.fail(error))
        .then((report) => {
          if (report) share.onJobEnded(report);
          run.dispatch({ type: "ended", ticket, report });
        });
    },
    onSwept(swept) {
      for (const { number, outcome } of swept)
        run.dispatch({ type: "swept", ticket: { repo, number }, outcome });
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

  /** Between the tries of an outage the part is away, so that it holds up no other. */
  async function takeInTurn(failures: number): Promise<void> {
    if (failures > 0) share.dispatch({ type: "back" });
    while (share.action() === "await-turn") await fired(share.changed());
    if (share.action() !== "take") return;
    share.dispatch({ type: "read-started" });
    try {
      await intake.take();
    } catch (error) {
      if (isOutage(error)) share.dispatch({ type: "away" });
      throw error;
    } finally {
      share.dispatch({ type: "read-ended" });
    }
    if (!dryRun) warning ??= warn();
    if (intake.paused && (!watch || dryRun)) share.dispatch({ type: "stop", why: "paused" });
  }

  async function carryOut(action: PartAction, woken: AbortSignal): Promise<void> {
    if (action === "take" || action === "await-turn") await retryThroughOutage(context, takeInTurn);
    else if (action === "poll") {
      await retryThroughOutage({ ...context, signal: woken }, () => intake.change(woken));
      share.dispatch({ type: "changed" });
    } else if (action === "look") {
      intake.expectRework();
      share.dispatch({ type: "looked" });
    } else if (action === "count-failures") share.dispatch({ type: action });
    else await fired(woken);
  }

  async function loop(): Promise<void> {
    for (;;) {
      const action = share.action();
      if (action === "end" || (dryRun && action !== "take" && action !== "await-turn")) return;
      const woken = signalWhen(() => share.action() !== action);
      try {
        await carryOut(action, woken);
      } catch (error) {
        const laneMayOpen = isFleetgateError(error, "gate-closed") && (watch || run.state.active.size > 0);
        const cutShort = signal.aborted || (action === "poll" && woken.aborted);
        if (!laneMayOpen && !cutShort) run.fail(error);
      }
    }
  }

  async function tidy(): Promise<void> {
    try {
      await Promise.all([refund(context, run.state), warning]);
      if (!run.state.stop && !dryRun) {
        await intake.readAll();
        await postWarnings(context, intake.left.warnings, { patient: true });
      }
    } catch (error) {
      if (!signal.aborted) run.fail(error);
    }
    await context.boardOf(repo).flush(context).catch(run.fail);
  }

  return {
    intake,
    async run() {
      const ended = new AbortController();
      if (orders.agent.land && !dryRun) await adoptLandings(context, run, named, ended.signal);
      await loop();
      ended.abort();
      share.dispatch({ type: "left" });
      await tidy();
      return halt.signal.aborted ? { error: halt.signal.reason } : undefined;
    },
  };
}

import type { Ending, Entry, TicketKey, Usage } from "../claims/board.ts";
import { MINUTE_MS } from "../time.ts";
import { isSuccess, type JobReport, type StopReason } from "./report.ts";
import { addUsage } from "./usage.ts";

/** This many failures in a row, on different Tickets, point at the agent or its host, not at the Tickets. */
export const FAILURES_TO_STOP = 3;

/** A Ticket that settles or cools down within this long is worth waiting for, even without `--watch`. */
const WORTH_WAITING_MS = MINUTE_MS;

/** How long a Ticket that could be given no worktree is left to other hosts. */
const PASS_OVER_MS = 10 * MINUTE_MS;

/**
 * Where a Ticket of the Run is. Only `working` takes a Job. One that is `in-doubt` has failed its last attempt, and
 * is held until it is known whose fault that was, since a Hand-off cannot be taken back.
 */
export type Stage = "working" | "in-doubt" | "landing";

/** Stops that say nothing is wrong, and so give way to any other. */
const PLANNED: readonly StopReason[] = ["paused", "max-tickets", "max-cost", "time-up"];

/** A failed attempt, with the Ticket's entry as it was before. */
export type FailedAttempt = Pick<Entry, "repo" | "number" | "attempts" | "lastFailure">;

/** All that a Run remembers. Maps are keyed by {@link keyOf}. */
export interface RunState {
  readonly active: ReadonlyMap<string, TicketKey & { readonly stage: Stage }>;
  readonly reports: ReadonlyMap<string, JobReport>;
  readonly passedOver: readonly (TicketKey & { readonly until: number })[];
  /** Those since the last success that may be the fault of the agent or its host. */
  readonly failures: readonly FailedAttempt[];
  /** Whether anything has happened since the Frontier was last read. */
  readonly stale: boolean;
  /** Whether a Claim with no slot has found the Gate closed, so that further ones wait for a slot. */
  readonly needsSlots: boolean;
  /** Every Ticket that it has claimed. */
  readonly taken: ReadonlySet<string>;
  /** What its agents have reported, in all. */
  readonly usage?: Usage;
  /** Whether it takes nothing for now, as its agent is at a limit. */
  readonly resting?: boolean;
  /** How often it has rested since the last success. */
  readonly rests: number;
  readonly stop?: StopReason;
}

/** Something that happens in a Run. */
export type RunEvent =
  | { readonly type: "read-started" | "changed" | "no-room" | "count-failures" | "rest" | "rested" }
  | { readonly type: "used"; readonly usage: Usage }
  | { readonly type: "stop"; readonly why: StopReason }
  | { readonly type: "taken"; readonly ticket: TicketKey }
  /** An `adopted` one was delivered by another Run, and says nothing of this one's agent. */
  | { readonly type: "landing"; readonly ticket: TicketKey; readonly adopted?: boolean }
  | { readonly type: "pass-over"; readonly ticket: TicketKey; readonly now: number }
  /** `last` is a failure that would hand the Ticket off. */
  | { readonly type: "failed"; readonly failure: FailedAttempt; readonly last: boolean }
  | { readonly type: "ended"; readonly ticket: TicketKey; readonly report?: JobReport }
  | { readonly type: "swept"; readonly ticket: TicketKey; readonly outcome?: Ending };

/** A Run that has just started. */
export const NEW_RUN: RunState = {
  active: new Map(),
  reports: new Map(),
  passedOver: [],
  failures: [],
  stale: true,
  needsSlots: false,
  taken: new Set(),
  rests: 0,
};

/** One text for a Ticket, whatever the letter case of its repository. */
export const keyOf = ({ repo, number }: TicketKey): string => `${repo.toLowerCase()}#${number}`;

/** Whether the failures since the last success look like the Run's fault. A Job that is still at work may yet show that they are not. */
export const isToBlame = ({ failures }: RunState): boolean =>
  new Set(failures.map(keyOf)).size >= FAILURES_TO_STOP;

/** How many Tickets are at a stage. */
export const countAt = ({ active }: RunState, stage: Stage): number =>
  [...active.values()].filter((ticket) => ticket.stage === stage).length;

/** The Tickets that the Run must not take now. */
export function unwanted({ active, passedOver }: RunState, now: number): TicketKey[] {
  return [...active.values(), ...passedOver.filter(({ until }) => until > now)];
}

function at(state: RunState, { repo, number }: TicketKey, stage: Stage): RunState {
  const active = new Map(state.active).set(keyOf({ repo, number }), { repo, number, stage });
  return { ...state, active, stale: state.stale || stage !== "working" };
}

/** Lets the Tickets that are in doubt go on to their end. */
function withoutDoubt(state: RunState): RunState {
  const doubtful = [...state.active.values()].filter(({ stage }) => stage === "in-doubt");
  return doubtful.reduce((next, ticket) => at(next, ticket, "working"), state);
}

/** A success shows that the agent works, so the failures before it were their Tickets' own. */
const afterSuccess = (state: RunState) =>
  state.stop === "failures" ? state : withoutDoubt({ ...state, failures: [], rests: 0 });

const isStronger = (stop: StopReason, than: StopReason | undefined) =>
  than === undefined || (PLANNED.includes(than) && !PLANNED.includes(stop));

/** The Run after `event`. */
export function reduce(state: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case "read-started":
      return { ...state, stale: false };
    case "changed":
      return { ...state, stale: true };
    case "no-room":
      return { ...state, needsSlots: true };
    case "count-failures":
      return withoutDoubt(isToBlame(state) ? { ...state, stop: state.stop ?? "failures" } : state);
    case "stop":
      return isStronger(event.why, state.stop) ? { ...state, stop: event.why } : state;
    case "rest":
      return { ...state, resting: true, rests: state.rests + 1 };
    case "rested":
      return { ...state, resting: false, stale: true };
    case "used":
      return { ...state, usage: addUsage(state.usage, event.usage) };
    case "taken":
      return at({ ...state, taken: new Set(state.taken).add(keyOf(event.ticket)) }, event.ticket, "working");
    case "landing":
      return at(event.adopted ? state : afterSuccess(state), event.ticket, "landing");
    case "pass-over": {
      const others = state.passedOver.filter(({ until }) => until > event.now);
      return { ...state, passedOver: [...others, { ...event.ticket, until: event.now + PASS_OVER_MS }] };
    }
    case "failed": {
      const next = { ...state, failures: [...state.failures, event.failure] };
      return event.last ? at(next, event.failure, "in-doubt") : next;
    }
    case "ended": {
      const { ticket, report } = event;
      const active = new Map(state.active);
      active.delete(keyOf(ticket));
      const reports = report ? new Map(state.reports).set(keyOf(ticket), report) : state.reports;
      // An agent whose Ticket was taken away has its writes refused, so its failure says nothing of it.
      const isOwn = (failure: FailedAttempt) =>
        report?.outcome === "lost" && keyOf(failure) === keyOf(ticket);
      const failures = state.failures.filter((failure) => !isOwn(failure));
      const next = { ...state, active, reports, failures, stale: true };
      const worked = state.active.get(keyOf(ticket))?.stage === "working";
      return worked && report && isSuccess(report.outcome) ? afterSuccess(next) : next;
    }
    case "swept": {
      const { ticket, outcome } = event;
      const report = state.reports.get(keyOf(ticket));
      if (report?.outcome !== "delivered" || (outcome !== "merged" && outcome !== "handed-off")) return state;
      return {
        ...state,
        reports: new Map(state.reports).set(keyOf(ticket), { ...report, outcome, detail: undefined }),
      };
    }
  }
}

/** How much a Run may take and spend. */
export interface Budget {
  readonly maxTickets?: number;
  readonly maxCost?: number;
}

/** The Run, stopped if it has reached its budget. */
export function withinBudget(
  state: RunState,
  { maxTickets = Infinity, maxCost = Infinity }: Budget,
): RunState {
  if (state.taken.size >= maxTickets) return reduce(state, { type: "stop", why: "max-tickets" });
  return (state.usage?.costUsd ?? 0) >= maxCost ? reduce(state, { type: "stop", why: "max-cost" }) : state;
}

/** What a Run was asked for, and how long until a skipped Ticket's reason ends by itself. */
export interface RunLimits {
  readonly jobs: number;
  readonly watch: boolean;
  readonly nextDueMs?: number;
}

/** How many more Tickets it wants now. */
export const roomIn = (state: RunState, jobs: number, maxTickets = Infinity): number =>
  state.stop || state.resting || isToBlame(state)
    ? 0
    : Math.max(0, Math.min(jobs - countAt(state, "working"), maxTickets - state.taken.size));

/** What a Run does next: read the Frontier and start Jobs; wait for its Jobs, or for GitHub too; count its failures; end. */
export function nextAction(
  state: RunState,
  { jobs, watch, nextDueMs }: RunLimits,
): "take" | "wait" | "poll" | "count-failures" | "end" {
  const wanting = roomIn(state, jobs) > 0;
  if (wanting && state.stale) return "take";
  const idle = countAt(state, "working") === 0;
  if (idle && isToBlame(state) && !state.stop) return "count-failures";
  if (!idle || countAt(state, "landing") > 0) return wanting ? "poll" : "wait";
  if (countAt(state, "in-doubt") > 0) return "count-failures";
  if (state.resting && !state.stop) return "wait";
  const worthWaiting = watch || (nextDueMs !== undefined && nextDueMs <= WORTH_WAITING_MS);
  return wanting && worthWaiting ? "poll" : "end";
}

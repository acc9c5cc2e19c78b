import { HOUR_MS } from "../time.ts";
import type { Ready } from "./turns.ts";

/** How long a write holds the line after its sender's last sign of life. */
export const FLIGHT_LEASE_MS = 1500;

/** The first stop when GitHub names no time. */
const FIRST_STOP_MS = 60_000;

/** The settings of the five rules. Durations are milliseconds. */
export interface PaceRules {
  readonly gap: number;
  readonly batchGap: number;
  readonly batchThreshold: number;
  readonly hourly: number;
  readonly maxWait: number;
}

/** The rules unless a config says otherwise. */
export const DEFAULT_PACE: PaceRules = {
  gap: 3000,
  batchGap: 30_000,
  batchThreshold: 5,
  hourly: 400,
  maxWait: 900_000,
};

/** What the rules need to know of a write. */
export interface Write {
  readonly content: boolean;
  /** The batch it belongs to, while one of that name is announced. */
  readonly batch?: string;
}

/** A write in line. */
export interface Waiter extends Write {
  readonly id: string;
  readonly since: number;
}

/** The write that has left and not yet been answered. */
export interface Flight extends Write {
  readonly id: string;
  readonly leftAt: number;
  readonly expiresAt: number;
}

/** Writes announced to leave `batchGap` apart. */
export interface Batch {
  readonly id: string;
  readonly remaining: number;
  readonly lastAt?: number;
  readonly expiresAt: number;
}

/** A halt to all requests, after `strikes` rate-limit replies in a row. */
export interface Stop {
  readonly until: number;
  readonly strikes: number;
}

/** The writes that a host has made on one of the fleet's grants. Times are those of the board's store. */
export interface Draws {
  readonly grant: string;
  readonly until: number;
  readonly times: readonly number[];
  /** Whether the rest has been given up. */
  readonly closed: boolean;
}

/** The wait for the fleet's next grant to this host, for writes that create `content` or for the others. */
export interface HoldBack extends Ready {
  readonly content: boolean;
  readonly since: number;
}

/**
 * One identity's recent writes. A write is stamped when its reply arrives: GitHub saw it at some moment
 * before that, so the gaps hold as GitHub measures them, whatever the network does.
 */
export interface Ledger {
  /** The last hour's writes, oldest first. */
  readonly sent: readonly number[];
  /** The latest content-creating ones, oldest first. */
  readonly content: readonly number[];
  /** The latest write that kept the gap. */
  readonly lastAt?: number;
  readonly flight?: Flight;
  /** Oldest first. */
  readonly waiters: readonly Waiter[];
  readonly batches: readonly Batch[];
  readonly stop?: Stop;
  /** What the board calls the host of this ledger. */
  readonly host?: string;
  readonly draws?: readonly Draws[];
  readonly holds?: readonly HoldBack[];
}

/** The ledger of an identity that has never written. */
export const EMPTY_LEDGER: Ledger = { sent: [], content: [], waiters: [], batches: [] };

/** How a turn ended. A `failed` write may have reached GitHub, so it counts, but not toward its batch. */
export type Outcome = "done" | "failed" | "unused";

/** The least time that `batchThreshold` content-creating writes span. */
export function burstWindow(rules: PaceRules): number {
  return (rules.batchThreshold - 1) * rules.batchGap;
}

/** How long a write matters to some rule. */
export const memoryMs = (rules: PaceRules): number => Math.max(HOUR_MS, burstWindow(rules));

/** Long enough for the slowest next write that the rules accept. */
const batchExpiry = (now: number, rules: PaceRules) => now + rules.maxWait + 2 * rules.batchGap;

/** Records a write at `at`. */
export function stamp(ledger: Ledger, write: Write, at: number, rules: PaceRules, done = true): Ledger {
  const advance = (batch: Batch) =>
    batch.id === write.batch
      ? { ...batch, remaining: batch.remaining - Number(done), lastAt: at, expiresAt: batchExpiry(at, rules) }
      : batch;
  return {
    ...countWrite(ledger, at),
    content: write.content ? inOrder(ledger.content, at) : ledger.content,
    lastAt: Math.max(ledger.lastAt ?? at, at),
    batches: ledger.batches.map(advance).filter(({ remaining }) => remaining > 0),
  };
}

/** Counts a write toward the hour, and toward nothing else. */
export function countWrite(ledger: Ledger, at: number): Ledger {
  return { ...ledger, sent: inOrder(ledger.sent, at) };
}

function inOrder(times: readonly number[], at: number): number[] {
  return times.toSpliced(times.findLastIndex((time) => time <= at) + 1, 0, at);
}

/** The ledger as of `now`: a silent flight has ended, and what no rule can see any more is forgotten. */
export function asOf(stored: Ledger, now: number, rules: PaceRules): Ledger {
  const { flight, stop } = stored;
  const silent = flight && (flight.expiresAt <= now || flight.leftAt > now);
  const ledger = silent ? stamp({ ...stored, flight: undefined }, flight, flight.expiresAt, rules) : stored;
  // A clock that was set back must not turn its jump into a wait.
  const recent = (times: readonly number[], window: number) =>
    times.filter((time) => time > now - window).map((time) => Math.min(time, now));
  return {
    ...ledger,
    sent: recent(ledger.sent, HOUR_MS),
    content: recent(ledger.content, memoryMs(rules)),
    lastAt: ledger.lastAt === undefined ? undefined : Math.min(ledger.lastAt, now),
    batches: ledger.batches.filter(({ expiresAt }) => expiresAt > now),
    stop: stop && stop.until + HOUR_MS > now ? stop : undefined,
    ...(ledger.holds && { holds: ledger.holds.filter(({ since }) => since <= now) }),
  };
}

/** Makes the host's writes of one kind wait in line for the fleet. */
export function holdBack(ledger: Ledger, hold: HoldBack): Ledger {
  return {
    ...ledger,
    holds: [...(ledger.holds ?? []).filter(({ content }) => content !== hold.content), hold],
  };
}

/** Keeps flight `id` in the air for another lease. */
export function extendFlight(ledger: Ledger, id: string, now: number): Ledger {
  if (ledger.flight?.id !== id) return ledger;
  return { ...ledger, flight: { ...ledger.flight, expiresAt: now + FLIGHT_LEASE_MS } };
}

/** Ends a flight. If the line has moved on without it, its stamps move up to `now`: it may only just have reached GitHub. */
export function endFlight(
  ledger: Ledger,
  flight: Flight,
  outcome: Outcome,
  now: number,
  rules: PaceRules,
): Ledger {
  if (ledger.flight?.id === flight.id) {
    const clear = { ...ledger, flight: undefined };
    if (outcome === "unused") return clear;
    const forgiven = outcome === "done" && ledger.stop && ledger.stop.until <= now;
    return stamp(forgiven ? { ...clear, stop: undefined } : clear, flight, now, rules, outcome === "done");
  }
  if (outcome === "unused") return ledger;
  const without = (times: readonly number[]) => {
    const own = times.findIndex((time) => time >= flight.leftAt);
    return own < 0 ? times : times.toSpliced(own, 1);
  };
  const content = flight.content ? without(ledger.content) : ledger.content;
  return stamp({ ...ledger, sent: without(ledger.sent), content }, flight, now, rules, false);
}

/** Announces that the next `writes` of batch `id` leave `batchGap` apart. */
export function announce(ledger: Ledger, id: string, writes: number, now: number, rules: PaceRules): Ledger {
  const { lastAt } = ledger.batches.find((batch) => batch.id === id) ?? {};
  const batch = { id, remaining: writes, lastAt, expiresAt: batchExpiry(now, rules) };
  return { ...ledger, batches: [...ledger.batches.filter((batch) => batch.id !== id), batch] };
}

/** Stops everyone after a rate-limit reply: for `waitMs` if GitHub named it, else for twice the last stop. */
export function stopAll(ledger: Ledger, waitMs: number | undefined, now: number): Ledger {
  const { until = now, strikes: before = 0 } = ledger.stop ?? {};
  // Replies to requests that were already out are one warning, not several.
  const strikes = until > now ? before : before + 1;
  const fallback = until > now ? 0 : Math.min(FIRST_STOP_MS * 2 ** before, HOUR_MS);
  return { ...ledger, stop: { until: Math.max(until, now + (waitMs ?? fallback)), strikes } };
}

/** `own`, with whatever else `other` knows of. Either may have been copied from the other before. */
export function mergeLedgers(own: Ledger, other: Ledger): Ledger {
  const union = (a: readonly number[], b: readonly number[]) =>
    [...a, ...b.filter((time) => !a.includes(time))].sort((x, y) => x - y);
  const isLater = (a = Number.NEGATIVE_INFINITY, b = Number.NEGATIVE_INFINITY) => a > b;
  return {
    ...own,
    sent: union(own.sent, other.sent),
    content: union(own.content, other.content),
    lastAt: isLater(other.lastAt, own.lastAt) ? other.lastAt : own.lastAt,
    stop: isLater(other.stop?.until, own.stop?.until) ? other.stop : own.stop,
  };
}

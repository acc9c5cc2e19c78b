import type { Frontier } from "../tickets/frontier.ts";
import { tally } from "../words.ts";
import type { GateRules } from "./admission.ts";

/** The signal that is the length of the queue. */
export const QUEUE_SIGNAL = "pr-queue";

/** The Lane of the repository's own Tickets, which recovery puts first. */
export const BACKLOG = "backlog";

/** A signal, a threshold, and the Lanes that close once the one reaches the other. */
export interface HardGate {
  readonly signal: string;
  readonly threshold: number;
  readonly closes: readonly string[];
}

/** The hard gates unless a config changes them. */
export const HARD_GATES: Readonly<Record<string, HardGate>> = {
  "pr-queue": {
    signal: QUEUE_SIGNAL,
    threshold: 8,
    closes: ["cross-repo-scout", "cross-repo-contrib", "github-triage", "review-debt-relief"],
  },
  "content-volume": { signal: "publish-queue", threshold: 10, closes: ["content"] },
};

/** The Lanes that need no slot and that no hard gate closes, unless a config changes them. */
export const INTERNAL_LANES: readonly string[] = ["cleanup", "code-quality", "infra"];

/** The settings of Lanes. */
export interface LaneRules {
  readonly scores: Readonly<Record<string, number>>;
  readonly internal: readonly string[];
  readonly labels: Readonly<Record<string, string>>;
  readonly gates: Readonly<Record<string, HardGate>>;
  readonly signals: Readonly<Record<string, { readonly label: string }>>;
}

/** Each signal's value; `null` where it is not known. */
export type Signals = Readonly<Record<string, number | null>>;

/** A Lane, and a hard gate that closes it. */
export interface Closure {
  readonly lane: string;
  readonly gate: string;
}

/** The evidence that recovery has no backlog to put first. */
export interface SupplyGap {
  /** The labels that count as high priority; with none, any Ticket would do. */
  readonly priority: readonly string[];
  readonly tickets: number;
  /** How many Candidates are skipped, by reason. */
  readonly skipped: Readonly<Record<string, number>>;
}

/** Which kind of work to do now. */
export interface LaneChoice {
  /** The open Lane with the best score; `null` if there is none, or in a supply gap. */
  readonly lane: string | null;
  /** Best first. */
  readonly available: readonly string[];
  readonly temporarilyUnavailable: readonly Closure[];
  /** In `observe` mode, what `enforce` would have closed. */
  readonly wouldClose: readonly Closure[];
  readonly signals: Readonly<Record<string, number | null | SupplyGap>>;
}

/** Every Lane that the rules name, best score first. */
export function lanesOf({ scores, internal, gates }: LaneRules): string[] {
  const named = new Set([
    ...Object.values(gates).flatMap(({ closes }) => closes),
    ...internal,
    ...Object.keys(scores),
  ]);
  const score = (lane: string) => (Object.hasOwn(scores, lane) ? Number(scores[lane]) : 0);
  return [...named].sort((a, b) => score(b) - score(a));
}

/** The label that a Ticket needs to be taken in `lane`. Only an internal Lane has one, as only it skips the cap. */
export function labelOfLane({ internal, labels }: LaneRules, lane: string): string | undefined {
  if (!internal.includes(lane)) return undefined;
  return Object.hasOwn(labels, lane) ? labels[lane] : lane;
}

/** Every signal that the rules name. */
export function signalsOf({ gates, signals }: LaneRules): string[] {
  return [...new Set([...Object.values(gates).map(({ signal }) => signal), ...Object.keys(signals)])];
}

/** What the hard gates close. An unknown signal closes nothing. */
export function closuresOf({ gates, internal }: LaneRules, signals: Signals): Closure[] {
  return Object.entries(gates).flatMap(([gate, { signal, threshold, closes }]) =>
    (signals[signal] ?? Number.NEGATIVE_INFINITY) >= threshold
      ? closes.filter((lane) => !internal.includes(lane)).map((lane) => ({ lane, gate }))
      : [],
  );
}

/** The supply gap, if the Frontier has no high-priority Ticket. */
export function supplyGapOf(
  { frontier, skipped }: Frontier,
  priority: readonly string[],
): SupplyGap | undefined {
  if (frontier.some((ticket) => priority.length === 0 || ticket.priority)) return undefined;
  return { priority, tickets: frontier.length, skipped: tally(skipped.map(({ reason }) => reason)) };
}

/** Picks a Lane. With `recovery`, the backlog comes first, and nothing is picked in its place if it has a gap. */
export function chooseLane(
  rules: LaneRules,
  mode: GateRules["mode"],
  signals: Signals,
  recovery?: { gap: SupplyGap | undefined },
): LaneChoice {
  const closures = closuresOf(rules, signals);
  const closed = mode === "enforce" ? closures : [];
  const open = lanesOf(rules).filter((lane) => !closed.some((closure) => closure.lane === lane));
  const available = recovery && !recovery.gap ? [...new Set([BACKLOG, ...open])] : open;
  return {
    lane: recovery?.gap ? null : (available[0] ?? null),
    available,
    temporarilyUnavailable: closed,
    wouldClose: mode === "observe" ? closures : [],
    signals: recovery?.gap ? { ...signals, recovery_supply_gap: recovery.gap } : signals,
  };
}

/**
 * A Run over several repositories. Each has a part, which is the state of a Run on it alone, so that its failures and
 * its pause are its own. The parts share the Jobs and the budget, and take Tickets in turn. One repository is one part.
 */
import type { StopReason } from "./report.ts";
import {
  type Budget,
  countAt,
  NEW_RUN,
  nextAction,
  type RunEvent,
  type RunState,
  reduce,
  roomIn,
  withinBudget,
} from "./state.ts";

/** One repository's share of a Run. */
export interface Part {
  readonly repo: string;
  readonly state: RunState;
  /** It takes no turn: for now, as GitHub fails for it, or for good. */
  readonly absent?: "away" | "left";
  /** Checks finish unseen, so a part that has worked ends only on a fresh look at its pull requests. */
  readonly owesLook?: boolean;
}

/** All that a Run remembers. */
export interface WholeRun {
  /** The one that has gone longest without a Ticket is first. */
  readonly parts: readonly Part[];
  /** The part that is taking Tickets now, and whether it has got one. */
  readonly turn?: { readonly repo: string; readonly took: boolean };
}

/** What all parts share. */
export interface SharedLimits extends Budget {
  readonly jobs: number;
  readonly watch: boolean;
  /** Whether a place in one repository's queue may be one in another's. */
  readonly sharesCap: boolean;
}

/** Something that happens in one part. */
export type PartEvent =
  RunEvent | { readonly type: "read-ended" | "away" | "back" | "left" | "looked" | "unblocked" };

/** What a part does next. Beside those of {@link nextAction}: wait for its turn; have a last look at its pull requests. */
export type PartAction = ReturnType<typeof nextAction> | "await-turn" | "look";

/** The stops that say nothing about other repositories. */
const OWN_STOPS: readonly StopReason[] = ["error", "failures", "paused"];

/** A Run that has just started on `repos`. */
export const newRun = (repos: readonly string[]): WholeRun => ({
  parts: repos.map((repo) => ({ repo, state: NEW_RUN })),
});

/** The part of one of the Run's repositories. */
export const partOf = ({ parts }: WholeRun, repo: string): Part =>
  parts.find((part) => part.repo === repo) as Part;

/** The limits, less what the other parts are using. */
function limitsOf({ parts }: WholeRun, { repo }: Part, limits: SharedLimits): SharedLimits {
  const others = parts.filter((part) => part.repo !== repo).map(({ state }) => state);
  return {
    ...limits,
    jobs: others.reduce((jobs, state) => jobs - countAt(state, "working"), limits.jobs),
    maxTickets: others.reduce((most, { taken }) => most - taken.size, limits.maxTickets ?? Infinity),
  };
}

function roomOf(run: WholeRun, part: Part, limits: SharedLimits): number {
  const { jobs, maxTickets } = limitsOf(run, part, limits);
  return roomIn(part.state, jobs, maxTickets);
}

/** The parts that want a turn. Those with the fewest Jobs are first. */
function inLine(run: WholeRun, limits: SharedLimits): Part[] {
  return run.parts
    .filter((part) => part.state.stale && !part.absent && roomOf(run, part, limits) > 0)
    .sort((a, b) => countAt(a.state, "working") - countAt(b.state, "working"));
}

const isAwaited = (run: WholeRun, repo: string) =>
  run.parts.some(({ state, ...part }) => part.repo !== repo && state.stale && !state.stop && !part.absent);

/** How many more Tickets a part may take now. While another waits for its turn, a turn is one Ticket. */
export function roomFor(run: WholeRun, repo: string, limits: SharedLimits): number {
  const room = roomOf(run, partOf(run, repo), limits);
  return isAwaited(run, repo) ? Math.min(room, run.turn?.took ? 0 : 1) : room;
}

/** The part in which `event` happened, after it. */
function ownPart(run: WholeRun, part: Part, event: PartEvent): Part {
  const stale = { ...part, state: reduce(part.state, { type: "changed" }) };
  switch (event.type) {
    case "away":
    case "left":
      return { ...part, absent: event.type };
    case "back":
      return { ...stale, absent: undefined };
    case "looked":
      return { ...stale, owesLook: false };
    case "unblocked":
      return stale;
    case "read-ended":
      // A turn that was cut short for the others' sake leaves Tickets behind.
      return run.turn?.took && isAwaited(run, part.repo) ? stale : part;
    default:
      return { ...part, state: reduce(part.state, event), ...(event.type === "ended" && { owesLook: true }) };
  }
}

/** What an event in one part is to every other. */
function eventElsewhere(event: PartEvent, { sharesCap }: SharedLimits): RunEvent | undefined {
  switch (event.type) {
    case "stop":
      return OWN_STOPS.includes(event.why) ? undefined : event;
    case "rest":
    case "rested":
    case "used":
      return event;
    // A Job or a slot may have come free, and whoever is first in line must hear of it.
    case "changed":
      return sharesCap ? event : undefined;
    case "ended":
    case "landing":
    case "failed":
      return { type: "changed" };
    default:
      return undefined;
  }
}

function turnAfter({ turn }: WholeRun, repo: string, { type }: PartEvent): WholeRun["turn"] {
  if (type === "read-started" || type === "taken") return { repo, took: type === "taken" };
  return type === "read-ended" ? undefined : turn;
}

/** The Run after `event` has happened in the part of `repo`. */
export function reduceWhole(run: WholeRun, repo: string, event: PartEvent, limits: SharedLimits): WholeRun {
  const elsewhere = eventElsewhere(event, limits);
  const parts = run.parts.map((part) => {
    if (part.repo === repo) return ownPart(run, part, event);
    return elsewhere ? { ...part, state: reduce(part.state, elsewhere) } : part;
  });
  if (event.type === "taken") parts.sort((a, b) => Number(a.repo === repo) - Number(b.repo === repo));
  return {
    turn: turnAfter(run, repo, event),
    parts: parts.map((part) => ({
      ...part,
      state: withinBudget(part.state, limitsOf({ parts }, part, limits)),
    })),
  };
}

/** How often the Run has rested since its last success in any repository. */
export const restsOf = ({ parts }: WholeRun): number => Math.min(...parts.map(({ state }) => state.rests));

/**
 * What the part of `repo` does next. It ends only with all the others, whose work may unblock its own.
 *
 * @param nextDueMs How long until the reason of a skipped Ticket in a repository ends by itself.
 */
export function actionFor(
  run: WholeRun,
  repo: string,
  limits: SharedLimits,
  nextDueMs: (repo: string) => number | undefined,
): PartAction {
  const alone = (part: Part) =>
    nextAction(part.state, { ...limitsOf(run, part, limits), nextDueMs: nextDueMs(part.repo) });
  const own = partOf(run, repo);
  const action = alone(own);
  if (action === "take") return !run.turn && inLine(run, limits)[0] === own ? action : "await-turn";
  if (action !== "end" || own.state.stop) return action;

  const present = run.parts.filter(({ absent }) => absent !== "left");
  if (run.turn || present.some((part) => part.absent || alone(part) !== "end"))
    return roomOf(run, own, limits) > 0 ? "poll" : "wait";
  if (own.owesLook) return "look";
  return present.some(({ owesLook }) => owesLook) ? "wait" : "end";
}

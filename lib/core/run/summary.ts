import type { Paused } from "../claims/pause.ts";
import type { Gate } from "../gate/gate.ts";
import { type InRepo, inRepo, type RepoFailure, type WithFailures, withFailures } from "../repos.ts";
import { type Frontier, isOthers, type Skipped, type Ticket } from "../tickets/frontier.ts";
import type { JobReport, StopReason } from "./report.ts";
import { keyOf, type RunState } from "./state.ts";

/** Why a Run, or its work on one repository, ended. With none of these, it ran out of Tickets. */
export interface RunEnd {
  /** Why it took no more, if not for lack of Tickets. */
  readonly stopped?: StopReason;
  /** Present when a pause is why it ended. */
  readonly paused?: Paused;
  /** Present when a closed Gate is why it ended, or would be. */
  readonly gate?: Gate;
}

/** What a Run did. If it ends in an error, the error's `details` hold the same fields. */
export interface RunReport extends RunEnd, WithFailures {
  /** Each Ticket's last attempt, by repository and number. */
  readonly tickets: readonly JobReport[];
  /** What is left, and why. */
  readonly skipped: readonly InRepo<Skipped>[];
  /** Tickets that could have been taken when it ended. A dry run lists them all. */
  readonly untaken: readonly InRepo<Ticket>[];
  /** What all its attempts cost, if any agent said. */
  readonly costUsd?: number;
  /** With several repositories, why the work on each ended. The Run's own `stopped` is set only if all were. */
  readonly repos?: readonly InRepo<RunEnd>[];
}

/** How one repository's part of a Run stands at its end. */
export interface EndedPart {
  readonly repo: string;
  readonly state: RunState;
  readonly left: Frontier;
  readonly paused?: Paused;
  readonly closed?: Gate;
}

function endOf({ state: { stop }, paused, closed }: EndedPart): RunEnd {
  return { stopped: stop, ...(stop === "paused" && { paused }), gate: stop ? undefined : closed };
}

/** The report of a Run. `named` are the issues that it was asked for, each of which is accounted for. */
export function runReportOf(
  parts: readonly EndedPart[],
  failed: readonly RepoFailure[],
  named: readonly number[],
): RunReport {
  const leftIn = <T extends { number: number }>({ repo, state }: EndedPart, items: readonly T[]) =>
    inRepo(repo, items).filter((item) => !state.reports.has(keyOf(item)));
  const skipped = parts.flatMap((part) => leftIn(part, part.left.skipped));
  const tickets = parts.flatMap(({ state }) =>
    [...state.reports.values()].sort((a, b) => a.number - b.number),
  );
  // A Run that did nothing says that the label is why.
  const isNews = (skip: Skipped) =>
    named.includes(skip.number) ||
    (skip.reason === "other-label" ? tickets.length === 0 : !isOthers(skip) && skip.reason !== "closed");

  const ends = parts.map(endOf);
  const stop = ends.every(({ stopped }) => stopped)
    ? (ends.find(({ stopped }) => stopped !== "error") ?? ends[0])
    : undefined;
  // Every part hears of all that is used.
  const costUsd = parts[0]?.state.usage?.costUsd;
  return {
    tickets,
    skipped: skipped.filter(isNews),
    untaken: parts.flatMap((part) => leftIn(part, part.left.frontier)),
    stopped: stop?.stopped,
    ...(stop?.paused && { paused: stop.paused }),
    ...(costUsd !== undefined && { costUsd }),
    gate: ends.find(({ gate }) => gate)?.gate,
    ...(parts.length > 1 && { repos: parts.map((part) => ({ repo: part.repo, ...endOf(part) })) }),
    ...withFailures(failed),
  };
}

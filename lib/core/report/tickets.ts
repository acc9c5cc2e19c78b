import {
  type Board,
  boardHandOff,
  type Ended,
  type Entry,
  isBinding,
  isHeld,
  isLeased,
  type TicketKey,
} from "../claims/board.ts";
import { catchUp } from "../claims/catch-up.ts";
import { historyOf, workedMsOf } from "../claims/history.ts";
import { advance, outcomeOf } from "../claims/lifecycle.ts";
import { reconcile } from "../claims/reconcile.ts";
import { reworkOf } from "../claims/rework.ts";
import type { ClaimPolicy, Observed, Situation } from "../claims/situation.ts";
import type { Heading } from "../tickets/issue.ts";
import { listOf } from "../words.ts";

/** What the board and GitHub say of a Ticket. One that the board has forgotten has a blank entry. */
export interface Seen {
  readonly entry: Entry;
  readonly observed: Observed;
  /** In place of what is `observed`, for a Ticket that {@link isOver}. */
  readonly heading?: Heading;
}

/** Whether a Ticket has merged, so that nothing on GitHub can change what a report says of it but its heading. */
export const isOver = (entry: Entry, board: Board): boolean =>
  !isBinding(entry) && historyOf(board, entry).at(-1)?.outcome === "merged";

/** The heading of a Ticket's issue, however it was read. */
export const headingOf = ({ heading, observed }: Seen): Heading | undefined =>
  heading ?? observed.subject?.issue;

/** What every Ticket is judged against. `now` is the store's time. */
export interface Moment {
  readonly board: Board;
  readonly policy: ClaimPolicy;
  readonly now: number;
  readonly githubNow: number;
}

/** What some Claims took. The cost and the tokens are null if no agent told of any. */
export interface Spent {
  /** How many times an agent was given the work, rounds of Rework included. */
  readonly attempts: number;
  /** The agents' time, without the waits for checks and reviews. */
  readonly durationMs: number;
  readonly costUsd: number | null;
  readonly tokens: number | null;
}

/** Where a Ticket has come to. */
export type TicketOutcome =
  | "merged"
  | "delivered"
  | "rework"
  | "held"
  | "stranded"
  | "failed"
  | "released"
  | "handed-off"
  | "withdrawn";

/** One Ticket, with all its Claims in the history. */
export interface TicketReport extends TicketKey, Spent {
  /** Empty once its issue is deleted or moved. */
  readonly title: string;
  readonly url: string | null;
  readonly outcome: TicketOutcome;
  readonly why: string | null;
  /** Where an agent last worked on it. */
  readonly host: string | null;
  readonly pullRequest: number | null;
}

/** A Claim that reached an agent. */
export type Work = Pick<Ended, "host" | "usage"> & { readonly workedMs: number };

/** A Ticket as a sweep would find it. */
export function situationOf({ entry, observed }: Seen, { now, githubNow }: Moment): Situation {
  return { entry, observed, worker: "", sent: [], now, githubNow };
}

/** Each time that an agent has had a Ticket, the present one too. */
export function workOn(entry: Entry, { board, now }: Moment): Work[] {
  const { lease } = entry;
  const past = historyOf(board, entry).filter((ended): ended is Ended & Work => ended.workedMs !== undefined);
  if (!lease || !isHeld(lease)) return past;
  return [...past, { host: lease.host, usage: lease.usage, workedMs: workedMsOf(board, entry, lease, now) }];
}

/** The sum of `parts`. */
export function sumOfSpent(parts: readonly Spent[]): Spent {
  const sum = (key: keyof Spent) => {
    const values = parts.flatMap((part) => part[key] ?? []);
    // Rounding drops the noise of adding binary fractions.
    return values.length > 0 ? Number(values.reduce((total, value) => total + value).toFixed(6)) : null;
  };
  return {
    attempts: sum("attempts") ?? 0,
    durationMs: sum("durationMs") ?? 0,
    costUsd: sum("costUsd"),
    tokens: sum("tokens"),
  };
}

/** The sum of `work`. */
export function spentOn(work: readonly Work[]): Spent {
  return sumOfSpent(
    work.map(({ workedMs, usage: { costUsd = null, tokens = null } = {} }) => ({
      attempts: 1,
      durationMs: workedMs,
      costUsd,
      tokens,
    })),
  );
}

/** Where a Ticket has come to, and why. What a person has done on GitHub counts before any sweep has seen it. */
export function outcomeFor(seen: Seen, moment: Moment): { outcome: TicketOutcome; why?: string } {
  const { entry, observed } = seen;
  const { board, policy, now } = moment;
  if (!isLeased(entry)) {
    // A Hand-off on the board outlasts the history.
    const handOff = boardHandOff(entry);
    const {
      outcome = handOff ? "handed-off" : "released",
      why = handOff,
      pull,
    } = historyOf(board, entry).at(-1) ?? {};
    const pulls = observed.subject?.issue.pullRequests ?? [];
    if (pulls.some(({ number, state }) => number === pull && state === "merged"))
      return { outcome: "merged" };
    return { outcome: outcome === "released" && why ? "failed" : outcome, why };
  }

  const situation = situationOf(seen, moment);
  const { moves = [] } = catchUp(situation, policy);
  const swept = moves.reduce<Entry>(
    (entry, move) => advance(entry, move, { worker: "", now, rules: policy }),
    entry,
  );
  const { phase, reason } = swept.lease ?? entry.lease;
  const outcome = outcomeOf(phase);
  if (!outcome) return { outcome: reconcile(situation, policy).state === "stranded" ? "stranded" : "held" };
  const rework = outcome === "delivered" && reworkOf(entry, observed, policy, moment);
  if (!rework) return { outcome, why: reason };
  return { outcome: "rework", why: rework.failure ?? `it needs Rework (${listOf(rework.kinds)})` };
}

/** The row of one Ticket. */
export function ticketReport(seen: Seen, moment: Moment): TicketReport {
  const { entry, observed } = seen;
  const work = workOn(entry, moment);
  const { outcome, why } = outcomeFor(seen, moment);
  return {
    repo: moment.policy.repo,
    number: entry.number,
    title: headingOf(seen)?.title ?? "",
    url: headingOf(seen)?.url ?? null,
    outcome,
    why: why ?? null,
    host: work.at(-1)?.host ?? null,
    pullRequest: observed.pull?.number ?? entry.pull ?? historyOf(moment.board, entry).at(-1)?.pull ?? null,
    ...spentOn(work),
  };
}

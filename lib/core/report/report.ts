import { type Board, entriesOf, HISTORY, isBinding } from "../claims/board.ts";
import { type Paused, pausedOf } from "../claims/pause.ts";
import type { Gate } from "../gate/gate.ts";
import { sameName } from "../names.ts";
import type { WithFailures } from "../repos.ts";
import type { Skipped } from "../tickets/frontier.ts";
import type { Issue, IssueLink } from "../tickets/issue.ts";
import { timeOf } from "../time.ts";
import { tally } from "../words.ts";
import { landingNeed } from "./landing-need.ts";
import {
  failuresNeed,
  gateNeed,
  guardNeed,
  handedOffFor,
  handOffNeed,
  NEED_KINDS,
  type Need,
  specNeed,
  type Wanting,
} from "./needs.ts";
import { reworkNeed } from "./rework-need.ts";
import {
  type Moment,
  outcomeFor,
  type Seen,
  type Spent,
  spentOn,
  type TicketReport,
  ticketReport,
  workOn,
} from "./tickets.ts";

/** What needs a person now, and what became of each Ticket since some time. */
export interface Report extends WithFailures {
  /** With several repositories, this and `paused` are the first one's. */
  readonly repo: string;
  /** Present with several repositories: those that answered. */
  readonly repos?: readonly Pick<Report, "repo" | "paused">[];
  /** The start of the period. It is later than was asked for if the history is full. */
  readonly since: string;
  /** Present during a pause. */
  readonly paused?: Paused;
  /** However old, until a person has dealt with it. */
  readonly needsYou: readonly Need[];
  /** Those that are in hand, or had a Claim in the period, by number. */
  readonly tickets: readonly TicketReport[];
  /** The sums over `tickets`, and how many came to each outcome. */
  readonly totals: Spent & { readonly outcomes: Readonly<Record<string, number>> };
  /** The same sums for each host, by name. */
  readonly hosts: readonly (Spent & { readonly host: string })[];
}

/** All that a report is made from. */
export interface ReportFacts extends Moment {
  readonly since: number;
  /** The Tickets of the period, and any other issue that may have been handed off. */
  readonly seen: readonly Seen[];
  readonly skipped: readonly { readonly skip: Skipped; readonly issue: Issue }[];
  readonly specs: readonly { readonly issue: Issue; readonly tickets: readonly IssueLink[] }[];
  /** Absent if the queue cannot be read. */
  readonly gate?: Gate;
}

/** The Tickets of `repo` that have a lease or wait on the board for a person, or had a Claim at `since` or later. */
export function ticketsSince(board: Board, repo: string, since: number): number[] {
  const leased = [...entriesOf(board, repo).values()].filter(isBinding);
  const ended = (board.ended ?? []).filter((ended) => sameName(ended.repo, repo) && ended.at >= since);
  return [...new Set([...ended, ...leased].map(({ number }) => number))];
}

/** Why a Ticket is with a person, even if no sweep has shown that on its issue yet. */
function handOffOf(seen: Seen, moment: Moment): string | undefined {
  const issue = seen.observed.subject?.issue;
  if (!seen.entry.lease) return issue && handedOffFor(issue, moment.board, moment.policy);
  const { outcome, why } = outcomeFor(seen, moment);
  return outcome === "handed-off" ? why : undefined;
}

function needsOf(facts: ReportFacts): Need[] {
  const { board, policy, gate } = facts;
  const { repo } = policy;
  const needs: Need[] = [];
  const add = (issue: Issue | undefined, wanting: Wanting | undefined) => {
    if (issue && wanting)
      needs.push({ repo, number: issue.number, title: issue.title, url: issue.url, ...wanting });
  };
  const waiting = { handedOff: [] as number[], forReview: [] as number[] };
  for (const seen of facts.seen) {
    const why = handOffOf(seen, facts);
    const wanting =
      why === undefined
        ? (landingNeed(seen, facts) ?? reworkNeed(seen, facts))
        : handOffNeed(why, policy, seen.entry);
    add(seen.observed.subject?.issue, wanting);
    const pull = seen.observed.pull?.number ?? seen.entry.pull;
    if (pull && (why !== undefined || seen.entry.handedOff)) waiting.handedOff.push(pull);
    else if (pull && wanting) waiting.forReview.push(pull);
  }
  const failures = failuresNeed(board, repo);
  const failed = facts.seen.find(({ entry }) => entry.number === failures?.number)?.observed.subject?.issue;
  if (failed?.open) add(failed, failures);
  for (const { issue, tickets } of facts.specs) add(issue, specNeed(issue, tickets));
  for (const { issue, skip } of facts.skipped)
    if (!needs.some(({ number }) => number === issue.number)) add(issue, guardNeed(skip));
  const closed = gate && gateNeed(gate, waiting, board, repo);
  const rank = ({ kind }: Need) => NEED_KINDS.indexOf(kind);
  return [...needs, ...(closed ? [closed] : [])].sort((a, b) => rank(a) - rank(b) || a.number - b.number);
}

/** Makes the report. */
export function reportOf(facts: ReportFacts): Report {
  const { board, policy } = facts;
  const oldestKept = board.ended?.at(-HISTORY.most)?.at ?? 0;
  const numbers = ticketsSince(board, policy.repo, facts.since);
  const seen = facts.seen
    .filter(({ entry }) => numbers.includes(entry.number))
    .sort((a, b) => a.entry.number - b.entry.number);
  const tickets = seen.map((ticket) => ticketReport(ticket, facts));
  const work = seen.flatMap(({ entry }) => workOn(entry, facts));
  const hosts = [...new Set(work.flatMap(({ host }) => host ?? []))].sort();
  return {
    repo: policy.repo,
    since: timeOf(Math.max(facts.since, oldestKept)),
    ...(board.pause && { paused: pausedOf(board.pause) }),
    needsYou: needsOf(facts),
    tickets,
    totals: { outcomes: tally(tickets.map(({ outcome }) => outcome)), ...spentOn(work) },
    hosts: hosts.map((host) => ({ host, ...spentOn(work.filter((done) => done.host === host)) })),
  };
}

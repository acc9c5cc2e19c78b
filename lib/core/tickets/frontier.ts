import { describeCycle, waitingChains, walk } from "../graph.ts";
import { hasName, sameName } from "../names.ts";
import { clip } from "../words.ts";
import type { Issue, NotAnIssue, TicketPolicy } from "./issue.ts";
import type { TicketCriterion } from "./reading.ts";
import { type Refusal, refusalsOf, type Subject } from "./reasons.ts";

/** One agent's unit of work. */
export interface Ticket {
  readonly number: number;
  readonly title: string;
  readonly url: string;
  readonly criteria: readonly TicketCriterion[];
}

/** A Ticket with what decided its place. */
export interface RankedTicket extends Ticket {
  /** Its last Claim lapsed undelivered. */
  readonly stranded?: boolean;
  /** Its best priority label, if it has one. */
  readonly priority?: string;
  /** The length of the longest chain of Candidates that wait on it. */
  readonly chain: number;
}

/** An issue that cannot be taken. */
export interface Skipped extends Refusal {
  readonly number: number;
  readonly title?: string;
}

/** The Tickets that can be taken now, best first, and the rest by number. */
export interface Frontier {
  readonly frontier: readonly RankedTicket[];
  readonly skipped: readonly Skipped[];
}

/** The {@link Ticket} in a graded issue. */
export function ticketOf({ issue: { number, title, url }, reading }: Subject): Ticket {
  return { number, title, url, criteria: reading.criteria };
}

/** The refusal of an issue that waits on itself. */
export function cycleRefusal(cycle: readonly string[]): Refusal {
  return {
    reason: "blocked",
    detail: `in a cycle: ${clip(describeCycle(cycle))}`,
    fix: "Remove one link of the cycle: gh issue edit N --remove-blocked-by M",
  };
}

/** Grades `subjects` and orders the Tickets among them. */
export function gradeFrontier(
  subjects: readonly (Subject | NotAnIssue)[],
  policy: TicketPolicy,
  now: number,
): Frontier {
  const issues = subjects.flatMap((subject) => ("issue" in subject ? [subject.issue] : []));
  const graph = new Map(
    issues.toSorted((a, b) => a.number - b.number).map((issue) => [issue.number, localBlockers(issue)]),
  );
  const chains = waitingChains(graph);
  const cycles = new Map(
    walk(graph).cycles.flatMap((cycle) => {
      const refusal = cycleRefusal(cycle.map((number) => `#${number}`));
      return cycle.map((number) => [number, refusal]);
    }),
  );

  const frontier: RankedTicket[] = [];
  const skipped: Skipped[] = [];
  for (const subject of subjects) {
    const [refusal] = refusalsOf(subject, policy, now);
    if ("kind" in subject) {
      if (refusal) skipped.push({ number: subject.number, ...refusal });
      continue;
    }
    const { number, title, labels } = subject.issue;
    if (refusal) {
      skipped.push({ number, title, ...((refusal.reason === "blocked" && cycles.get(number)) || refusal) });
    } else {
      const priority = policy.priority.find((label) => hasName(labels, label));
      const { stranded } = subject.standing ?? {};
      frontier.push({
        ...ticketOf(subject),
        ...(stranded && { stranded }),
        ...(priority && { priority }),
        chain: chains.get(number) ?? 0,
      });
    }
  }

  const rank = ({ priority }: RankedTicket) =>
    priority ? policy.priority.indexOf(priority) : policy.priority.length;
  const waiting = ({ stranded }: RankedTicket) => Number(!stranded);
  frontier.sort(
    (a, b) => waiting(a) - waiting(b) || rank(a) - rank(b) || b.chain - a.chain || a.number - b.number,
  );
  return { frontier, skipped: skipped.sort((a, b) => a.number - b.number) };
}

/** The open issues of its own repository that block `issue`. */
export function localBlockers(issue: Issue): number[] {
  return issue.blockers
    .filter(({ open, repo }) => open && sameName(repo, issue.repo))
    .map(({ number }) => number);
}

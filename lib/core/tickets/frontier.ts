import { describeCycle, walk } from "../graph.ts";
import { clip } from "../words.ts";
import type { NotAnIssue, TicketPolicy } from "./issue.ts";
import { byPlace, graphOf, type Outline, type Place, placesIn } from "./order.ts";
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
export interface RankedTicket extends Ticket, Place {}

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

/** The {@link Ticket} in an assessed issue. */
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

/**
 * Assesses `subjects` and orders the Tickets among them.
 *
 * @param unread The other Candidates, which count only toward the chains.
 */
export function assessFrontier(
  subjects: readonly (Subject | NotAnIssue)[],
  policy: TicketPolicy,
  now: number,
  unread: readonly Outline[] = [],
): Frontier {
  const graph = graphOf([
    ...unread,
    ...subjects.flatMap((subject) => ("issue" in subject ? [subject.issue] : [])),
  ]);
  const placeOf = placesIn(graph, policy);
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
      skipped.push({ number: subject.number, ...(refusal as Refusal) });
    } else if (refusal) {
      const { number, title } = subject.issue;
      skipped.push({ number, title, ...((refusal.reason === "blocked" && cycles.get(number)) || refusal) });
    } else {
      const { stranded, rework, failed } = subject.standing ?? {};
      frontier.push({
        ...ticketOf(subject),
        ...(rework && { rework: rework.map((kind) => ({ kind })) }),
        ...(stranded && { stranded }),
        ...(failed && { failed }),
        ...placeOf(subject.issue),
      });
    }
  }
  return { frontier: frontier.sort(byPlace(policy)), skipped: skipped.sort((a, b) => a.number - b.number) };
}

/** How long until the first of `skipped` has waited its time, if any is waiting for that. */
export function nextDueMs(skipped: readonly Skipped[], now: number): number | undefined {
  const times = skipped.flatMap(({ until }) => (until ? [Date.parse(until) - now] : []));
  return times.length > 0 ? times.reduce((least, time) => Math.min(least, time)) : undefined;
}

/** Whether a Ticket is skipped only because it is another worker's. Summaries pass over those. */
export const isOthers = ({ reason }: Skipped): boolean => reason === "claimed" || reason === "other-label";

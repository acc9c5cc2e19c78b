import { type Graph, waitingChains } from "../graph.ts";
import { hasName, sameName } from "../names.ts";
import type { Issue, IssueLink, TicketPolicy } from "./issue.ts";

/** All that decides a Candidate's place in the order. It is far cheaper to read than the Candidate. */
export interface Outline extends Pick<Issue, "id" | "repo" | "number" | "labels"> {
  readonly blockers: readonly Pick<IssueLink, "repo" | "number" | "open">[];
  /** How many open blockers a listing counted. It may lag. */
  readonly openBlockers?: number;
}

/** What decides a Ticket's place. */
export interface Place {
  readonly number: number;
  /** Its last Claim lapsed undelivered. */
  readonly stranded?: boolean;
  /** It is delivered, and this is why its pull request needs its agent again. */
  readonly rework?: readonly { readonly kind: string }[];
  /** An attempt at it has failed. */
  readonly failed?: boolean;
  /** Its best priority label, if it has one. */
  readonly priority?: string;
  /** The length of the longest chain of Candidates that wait on it. */
  readonly chain: number;
}

type Policy = Pick<TicketPolicy, "priority">;

/** Each issue with the open issues of its own repository that block it. */
export function graphOf(outlines: readonly Outline[]): Graph<number> {
  const localBlockers = ({ repo, blockers }: Outline) =>
    blockers.filter((link) => link.open && sameName(link.repo, repo)).map(({ number }) => number);
  return new Map(
    outlines
      .toSorted((a, b) => a.number - b.number)
      .map((outline) => [outline.number, localBlockers(outline)]),
  );
}

/** Returns a function that gives an issue of `graph` its {@link Place}. */
export function placesIn(graph: Graph<number>, policy: Policy): (outline: Outline) => Place {
  const chains = waitingChains(graph);
  return ({ number, labels }) => {
    const priority = policy.priority.find((label) => hasName(labels, label));
    return { number, ...(priority && { priority }), chain: chains.get(number) ?? 0 };
  };
}

/** Rework first, then Stranded Tickets, priority labels, Tickets that have not failed, the longest chain, and the lowest number. */
export function byPlace({ priority: labels }: Policy): (a: Place, b: Place) => number {
  const waiting = ({ rework, stranded }: Place) => (rework ? 0 : stranded ? 1 : 2);
  const tried = ({ failed }: Place) => Number(Boolean(failed));
  const rank = ({ priority }: Place) => (priority ? labels.indexOf(priority) : labels.length);
  return (a, b) =>
    waiting(a) - waiting(b) ||
    rank(a) - rank(b) ||
    tried(a) - tried(b) ||
    b.chain - a.chain ||
    a.number - b.number;
}

/** The order in which to read Candidates so as to meet the best Ticket first: by place, and the blocked ones last. */
export function readingOrder(
  outlines: readonly Outline[],
  policy: Policy,
  failed: ReadonlySet<number> = new Set(),
): Outline[] {
  const placeOf = placesIn(graphOf(outlines), policy);
  const compare = byPlace(policy);
  return outlines
    .map((outline) => ({
      outline,
      place: { ...placeOf(outline), failed: failed.has(outline.number) },
      blocked: outline.blockers.some(({ open }) => open),
    }))
    .sort((a, b) => Number(a.blocked) - Number(b.blocked) || compare(a.place, b.place))
    .map(({ outline }) => outline);
}

import { type Board, entriesOf, isLive } from "../../core/claims/board.ts";
import { withStanding } from "../../core/claims/standing.ts";
import { type Frontier, gradeFrontier } from "../../core/tickets/frontier.ts";
import { type Warning, warningFor } from "../../core/tickets/warnings.ts";
import type { Context } from "../context.ts";
import type { Reading } from "../records/record.ts";
import { distinctNumbers, readCandidates, readNumbers, ticketPolicy } from "./subjects.ts";

/** A Frontier, with what the Guards would have done about the rest. */
export interface Survey extends Frontier {
  readonly warnings: readonly Warning[];
}

/**
 * Grades every Candidate and Stranded Ticket, or only `wanted`.
 *
 * @param unlisted Issues to read directly, as they changed too lately for a listing to show.
 * @param seen The board, if it has just been read.
 */
export async function surveyTickets(
  context: Context,
  wanted: readonly number[],
  unlisted: readonly number[] = [],
  seen?: Reading<Board>,
): Promise<Survey> {
  const [{ state, now }, listed] = await Promise.all([
    seen ?? context.board().read(),
    wanted.length > 0 ? [] : readCandidates(context),
  ]);
  const entries = entriesOf(state, context.repo());
  const lapsed = [...entries.values()]
    .filter(({ lease }) => lease && !isLive(lease, now))
    .map(({ number }) => number);
  const direct = new Set(wanted.length > 0 ? wanted : [...lapsed, ...unlisted]);
  const read = [
    ...listed.filter(({ issue }) => !direct.has(issue.number)),
    ...(await readNumbers(context, [...direct])),
  ];

  const policy = await ticketPolicy(context);
  const subjects = read.map((subject) =>
    "issue" in subject ? withStanding(subject, entries.get(subject.issue.number), policy, now) : subject,
  );
  const at = context.platform.now();
  const warnings = subjects.flatMap(
    (subject) => ("issue" in subject && warningFor(subject, policy, at)) || [],
  );
  return { ...gradeFrontier(subjects, policy, at), warnings };
}

/** The Tickets that can be taken now, and why not the others. It only reads. */
export async function frontier(context: Context, numbers: readonly number[] = []): Promise<Frontier> {
  const { frontier, skipped } = await surveyTickets(context, distinctNumbers(numbers));
  return { frontier, skipped };
}

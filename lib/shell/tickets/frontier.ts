import { type Board, entriesOf, hasFailed, isLive, resumable } from "../../core/claims/board.ts";
import { hasName } from "../../core/names.ts";
import { type InRepo, inRepo, type WithFailures, withFailures } from "../../core/repos.ts";
import {
  assessFrontier,
  type Frontier,
  type RankedTicket,
  type Skipped,
} from "../../core/tickets/frontier.ts";
import { type Outline, readingOrder } from "../../core/tickets/order.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import { type Warning, warningFor } from "../../core/tickets/warnings.ts";
import type { Context } from "../context.ts";
import { withBoard } from "../issues/observe.ts";
import { deliveredOn, type Reworks, readReworks } from "../issues/reworks.ts";
import { readCandidates, readNumbers, ticketPolicy } from "../issues/subjects.ts";
import type { AsOf } from "../records/record.ts";
import { inEach, numbersFor, type Several } from "../repos.ts";
import { type Candidates, FEW_CANDIDATES, freshCandidates } from "./candidates.ts";

/** How many Candidates are read first in search of the best Ticket, and how much further each next look goes. */
const SHORTLIST = { first: 25, growth: 4 };

/** A Frontier, with what the Guards would have done about the rest. */
export interface Survey extends Frontier {
  readonly warnings: readonly Warning[];
  /** How many Candidates were not assessed, as they come after its best Ticket. */
  readonly unread: number;
  /** The issues that were assessed, by number. */
  readonly subjects: ReadonlyMap<number, Subject>;
}

/** A survey of nothing. */
export const NO_SURVEY: Survey = { frontier: [], skipped: [], warnings: [], unread: 0, subjects: new Map() };

/** How many issues a survey covers. */
export const sizeOf = ({ frontier, skipped, unread }: Survey): number =>
  frontier.length + skipped.length + unread;

/** What is known before a survey. */
export interface Known {
  /** Issues to read directly, as they changed too lately for a listing to show. */
  readonly unlisted?: readonly number[];
  /** The label that the asker's Lane demands. */
  readonly label?: string;
  /** The label that the asker has narrowed its work to. */
  readonly only?: string;
  /** Default: read afresh. */
  readonly reworks?: Reworks;
  /** The board, if it has just been read. */
  readonly seen?: AsOf<Board>;
  /** Every Candidate, if they have just been read. */
  readonly candidates?: readonly Subject[];
}

/** Reads `direct` afresh, and returns a function that assesses them beside the Candidates that were listed. */
async function createAssessor(
  context: Context,
  board: AsOf<Board>,
  direct: ReadonlySet<number>,
  { label: laneLabel, only: onlyLabel, reworks }: Known,
) {
  const fresh = await readNumbers(context, [...direct]);
  const policy = { ...(await ticketPolicy(context)), laneLabel, onlyLabel };

  return async (listed: readonly Subject[], unread: readonly Outline[] = []): Promise<Survey> => {
    const read = [
      ...listed.filter(({ issue }) => !direct.has(issue.number)),
      ...fresh.filter((item) => "issue" in item),
    ];
    const subjects = await withBoard(context, read, board, reworks);
    const at = context.platform.now();
    return {
      ...assessFrontier([...subjects, ...fresh.filter((item) => "kind" in item)], policy, at, unread),
      warnings: subjects.flatMap((subject) => warningFor(subject, policy, at) ?? []),
      unread: unread.length,
      subjects: new Map(read.map((subject) => [subject.issue.number, subject])),
    };
  };
}

async function readBoard(context: Context, { seen, reworks }: Known, wanted?: (number: number) => boolean) {
  const board = seen ?? (await context.boardOf(context.repo()).read(context));
  return { board, reworks: reworks ?? (await readReworks(context, board, wanted)) };
}

/** A Stranded Ticket has lost its label, so it is found through the board. */
function lapsedIn(context: Context, { state, now }: AsOf<Board>): number[] {
  return [...entriesOf(state, context.repo()).values()]
    .filter(({ lease }) => lease && !isLive(lease, now))
    .map(({ number }) => number);
}

/** Assesses every Candidate and Stranded Ticket, or only `wanted`. */
export async function surveyTickets(
  context: Context,
  wanted: readonly number[],
  known: Known = {},
): Promise<Survey> {
  const [{ board, reworks }, listed] = await Promise.all([
    readBoard(context, known, (number) => wanted.length === 0 || wanted.includes(number)),
    wanted.length > 0 ? [] : (known.candidates ?? readCandidates(context)),
  ]);
  const direct = new Set(
    wanted.length > 0 ? wanted : [...lapsedIn(context, board), ...reworks.keys(), ...(known.unlisted ?? [])],
  );
  return (await createAssessor(context, board, direct, { ...known, reworks }))(listed);
}

/** Assesses Candidates in their order, only as far as the best Ticket, and any that may need no slot. */
export async function surveyBest(
  context: Context,
  known: Known,
  candidates: Candidates = freshCandidates(context, known.only),
): Promise<Survey> {
  const { config } = context;
  const [{ board, reworks }, outlines] = await Promise.all([
    readBoard(context, known),
    candidates.outlines(),
  ]);
  const few = outlines.length <= FEW_CANDIDATES;
  const entries = [...entriesOf(board.state, context.repo()).values()];
  // A delivered Ticket is listed if a person has asked for Rework.
  const delivered = deliveredOn(context, board).map(({ number }) => number);
  const slotless = new Set(few ? [] : [...resumable(board.state, context.repo(), board.now), ...delivered]);
  const direct = new Set([
    ...lapsedIn(context, board),
    ...reworks.keys(),
    ...(known.unlisted ?? []),
    ...outlines.map(({ number }) => number).filter((number) => slotless.has(number)),
  ]);
  const assess = await createAssessor(context, board, direct, { ...known, reworks });

  // Among many, those of another kind are not worth their read.
  const mayBeWanted = ({ labels }: Outline) => few || known.only === undefined || hasName(labels, known.only);
  const unread = readingOrder(
    outlines,
    config,
    new Set(entries.filter(hasFailed).map(({ number }) => number)),
  ).filter((outline) => !direct.has(outline.number) && mayBeWanted(outline));
  const listed: Subject[] = [];
  for (let size = few ? FEW_CANDIDATES : SHORTLIST.first; ; size *= SHORTLIST.growth) {
    for (const subject of await candidates.subjects(unread.splice(0, size))) listed.push(subject);
    const survey = await assess(listed, unread);
    if (unread.length === 0 || survey.frontier.some(({ number }) => !direct.has(number))) return survey;
  }
}

/** The Frontier of each repository, one after the other. */
export interface FrontierReport extends Frontier, WithFailures {
  readonly frontier: readonly InRepo<RankedTicket>[];
  readonly skipped: readonly InRepo<Skipped>[];
}

/** The Tickets that can be taken now, and why not the others. It only reads. */
export async function frontier(
  contexts: Several<Context>,
  given?: readonly number[],
): Promise<FrontierReport> {
  const numbers = numbersFor(contexts, given);
  const { answers, failed } = await inEach(contexts, async (context) => ({
    repo: context.repo(),
    ...(await surveyTickets(context, numbers)),
  }));
  return {
    frontier: answers.flatMap(({ repo, frontier }) => inRepo(repo, frontier)),
    skipped: answers.flatMap(({ repo, skipped }) => inRepo(repo, skipped)),
    ...withFailures(failed),
  };
}

import { type Board, blankEntry, type Entry, entryOf } from "../core/claims/board.ts";
import { mentionsIn } from "../core/markdown/mentions.ts";
import { sameName } from "../core/names.ts";
import { combineReports } from "../core/report/combine.ts";
import { type Report, type ReportFacts, reportOf, ticketsSince } from "../core/report/report.ts";
import { headingOf, isOver, type Seen } from "../core/report/tickets.ts";
import type { Subject } from "../core/tickets/reasons.ts";
import type { Context } from "./context.ts";
import { gateIfKnown } from "./gate/queue.ts";
import { observe } from "./issues/observe.ts";
import { claimPolicy, readSubjects } from "./issues/subjects.ts";
import { inEach, type Several } from "./repos.ts";
import { surveyTickets } from "./tickets/frontier.ts";
import { duration, validate } from "./validate.ts";

/** How many of the latest Tickets are read whatever the period, to find the Specs that they finished. */
const LATEST_TICKETS = 100;

const DEFAULT_PERIOD = "24h";

/** What a report covers. */
export interface ReportOptions {
  /** How far back to look, such as `"7d"`. Default: `"24h"`. */
  readonly since?: string;
}

/** Reads the Tickets of `entries`. Most have merged long since, and are not worth a whole read. */
async function see(context: Context, entries: readonly Entry[], board: Board): Promise<Seen[]> {
  const over = new Set(entries.filter((entry) => isOver(entry, board)));
  const rest = entries.filter((entry) => !over.has(entry));
  const [observed, headings] = await Promise.all([
    observe(context, rest, { landing: true }),
    context.platform.headings(
      context,
      context.repo(),
      [...over].map(({ number }) => number),
    ),
  ]);
  const byNumber = new Map(headings.map((heading) => [heading.number, heading]));
  return [
    ...rest.map((entry, i) => ({ entry, observed: observed[i] }) as Seen),
    ...[...over].map((entry) => ({
      entry,
      observed: { subject: undefined },
      heading: byNumber.get(entry.number),
    })),
  ];
}

/** The Specs in this repository of those of `seen` that are closed, each with its sub-issues. */
async function readSpecs(context: Context, seen: readonly Seen[]): Promise<ReportFacts["specs"]> {
  const repo = context.repo();
  const numbers = seen
    .map(headingOf)
    .flatMap((issue) => (issue?.open === false && issue.spec) || [])
    .flatMap(({ url }) => mentionsIn(url))
    .filter((spec) => sameName(spec.repo ?? repo, repo))
    .map(({ number }) => number);
  const specs = [...(await readSubjects(context, [...new Set(numbers)])).values()].filter(
    ({ issue }) => issue.open,
  );
  const tickets = await context.platform.subIssues(
    context,
    repo,
    specs.map(({ issue }) => issue.number),
  );
  return specs.map(({ issue }, i) => ({ issue, tickets: tickets[i] ?? [] }));
}

const periodOf = (since: string) => validate(duration, since, '"since"');

/** Says what needs a person, and what became of each Ticket, from the store and GitHub alone. It writes nothing. */
export async function report(
  contexts: Several<Context>,
  { since = DEFAULT_PERIOD }: ReportOptions = {},
): Promise<Report> {
  const periodMs = periodOf(since);
  const { answers, failed } = await inEach(contexts, (context) => reportOn(context, periodMs));
  return combineReports(answers, failed);
}

/** The report on one repository. A caller that has just read the `candidates` can pass them. */
export async function reportOn(
  context: Context,
  periodMs = periodOf(DEFAULT_PERIOD),
  candidates?: readonly Subject[],
): Promise<Report> {
  const { platform, config } = context;
  const repo = context.repo();
  const board = await context.boardOf(repo).read(context);
  const { state, now } = board;

  const entryFor = (number: number) => entryOf(state, repo, number) ?? blankEntry({ repo, number });

  async function readTickets(): Promise<Seen[]> {
    const withPeople = await platform.outlines(context, repo, config.labels["ready-for-human"], {
      allLabels: false,
      plainUpTo: Number.POSITIVE_INFINITY,
    });
    const numbers = new Set([
      ...ticketsSince(state, repo, now - periodMs),
      ...ticketsSince(state, repo, 0).slice(-LATEST_TICKETS),
      ...withPeople.map(({ number }) => number),
    ]);
    return see(context, [...numbers].map(entryFor), state);
  }

  const [survey, seen, queue] = await Promise.all([
    surveyTickets(context, [], { seen: board, reworks: new Map(), candidates }),
    readTickets(),
    gateIfKnown(context, board),
  ]);

  return reportOf({
    board: state,
    now,
    since: now - periodMs,
    seen,
    specs: await readSpecs(context, seen),
    skipped: survey.skipped.flatMap((skip) => {
      const issue = survey.subjects.get(skip.number)?.issue;
      return issue ? [{ skip, issue }] : [];
    }),
    gate: queue,
    policy: await claimPolicy(context),
    githubNow: platform.now(),
  });
}

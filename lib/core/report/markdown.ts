import { codeSpan } from "../quoting.ts";
import { ticketRef } from "../repos.ts";
import { clip } from "../words.ts";
import type { Need } from "./needs.ts";
import type { Report } from "./report.ts";
import type { TicketReport } from "./tickets.ts";
import { describeOutcomes, describeSpent, dollars, minuteOf, pausesIn, workTime } from "./words.ts";

/** A word that is no markup, link, emoji or mention. Of references only `#12` passes, as fleetgate's own reasons use it. */
const HARMLESS = /^["'(]*(?!www\.|.*GH-\d)(?:#\d+|\d+:\d+|[\p{L}\p{N}.,'%=+-]*)["').,:;?!]*$/iu;

/** The most characters of one reason. The issue has the rest. */
const WHY_LENGTH = 600;

/**
 * Untrusted text for the middle of a line or a table's cell. Each word that GitHub might act on is a code span, so the
 * text mentions nobody, and forges no marker.
 */
export function inertMarkdown(text: string): string {
  return text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) =>
      HARMLESS.test(word) ? word : codeSpan(word).replaceAll("|", "¦").replaceAll("<!--", "<!- -"),
    )
    .filter((word) => word !== "``")
    .join(" ");
}

function linkTo(ticket: Need | TicketReport, several: boolean): string {
  const ref = ticketRef(ticket, several);
  return ticket.url ? `[${ref}](${ticket.url})` : ref;
}

const needLines = (need: Need, several: boolean) => [
  `- **${need.kind}** ${linkTo(need, several)} ${inertMarkdown(need.title)}`,
  `  - Why: ${inertMarkdown(clip(need.why, WHY_LENGTH))}`,
  `  - Fix: ${inertMarkdown(need.fix)}`,
];

function ticketRow(ticket: TicketReport, several: boolean): string {
  const { title, outcome, why, attempts, durationMs, costUsd, host } = ticket;
  const cells = [
    `${linkTo(ticket, several)} ${inertMarkdown(title)}`,
    why ? `${outcome}: ${inertMarkdown(why)}` : outcome,
    attempts,
    workTime(durationMs),
    dollars(costUsd),
    inertMarkdown(host ?? ""),
  ];
  return `| ${cells.join(" | ")} |`;
}

/** A report as Markdown, under headings of the second level. */
export function reportMarkdown(report: Report): string {
  const { needsYou, tickets, totals, hosts, since, failed = [] } = report;
  const several = report.repos !== undefined;
  const needs = [
    ...pausesIn(report).map(({ notice, fix }) => `${inertMarkdown(notice)}. To go on: \`${fix}\``),
    ...failed.map(({ repo, message, fix }) => inertMarkdown(`${repo} could not be read: ${message}. ${fix}`)),
    needsYou.flatMap((need) => needLines(need, several)).join("\n"),
  ].filter(Boolean);
  const results = [
    [
      "| Ticket | Outcome | Attempts | Time | Cost | Host |",
      "| --- | --- | --: | --: | --: | --- |",
      ...tickets.map((ticket) => ticketRow(ticket, several)),
    ].join("\n"),
    `**${describeOutcomes(report)}.** ${describeSpent(totals)}.`,
    hosts.map((spent) => `- On ${inertMarkdown(spent.host)}: ${describeSpent(spent)}`).join("\n"),
  ];
  const paragraphs = [
    "## Needs you",
    ...(needs.length > 0 ? needs : ["Nothing."]),
    `## Tickets since ${minuteOf(since)}`,
    ...(tickets.length > 0 ? results : ["None was worked on."]),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

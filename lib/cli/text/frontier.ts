import type { FrontierReport } from "../../../mod.ts";
import { splitHost } from "../../core/hosts.ts";
import { hasName, sameName } from "../../core/names.ts";
import { ticketRef } from "../../core/repos.ts";
import { type Frontier, isOthers, type Skipped } from "../../core/tickets/frontier.ts";
import { count, countsOf, listOf, notesOf, tally } from "../../core/words.ts";
import { failuresText } from "./repos.ts";
import { reworkNote } from "./rework.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";

/** Reasons that pass with time or other work, so that their fix is not worth a line each. */
const PASSING = new Set(["blocked", "claimed", "settling", "has-pull-request", "cooling-down"]);

/** Reasons whose fix is seldom what opens an empty Frontier. */
const NO_WAY_IN = new Set(["blocked", "spec", "other-label"]);

/** The Frontier, then what was skipped. Claimed issues show only when `named` by the user. */
export function frontierText(
  { frontier, skipped }: Frontier,
  out: Terminal,
  readyLabel: string,
  named = false,
): string[] {
  const { bold, green, dim } = out.colors;
  const rows = frontier.map((ticket) => [
    green(`#${ticket.number}`),
    dim(count(ticket.criteria.length, "criterion", "criteria")),
    dim(
      notesOf(
        reworkNote(ticket.rework),
        ticket.stranded && "stranded",
        ticket.priority && inert(ticket.priority),
        ticket.chain > 0 && `chain of ${ticket.chain}`,
      ),
    ),
    inert(ticket.title),
  ]);
  const head =
    frontier.length > 0
      ? [
          bold(`${count(frontier.length, "Ticket")} can be taken, best first`),
          ...table(rows).map((row) => fit(row, out)),
        ]
      : emptyText(skipped, out, readyLabel);
  const rest = skippedText(named ? skipped : unclaimed(skipped), out);
  return rest.length > 0 ? [...head, "", ...rest] : head;
}

/** {@link frontierText} under the name of each of `repos`. */
export function frontiersText(
  report: FrontierReport,
  repos: readonly string[],
  out: Terminal,
  readyLabel: string,
): string[] {
  const sections = repos.flatMap((name, i) => {
    const isOwn = ({ repo }: { repo: string }) => sameName(repo, splitHost(name).repo);
    if (report.failed?.some(isOwn) || hasName(repos.slice(0, i), name)) return [];
    const own = { frontier: report.frontier.filter(isOwn), skipped: report.skipped.filter(isOwn) };
    return ["", out.colors.underline(inert(name)), ...frontierText(own, out, readyLabel)];
  });
  return [...sections.slice(1), ...failuresText(report, out)];
}

/** Summaries pass over other workers' issues in silence. */
export const unclaimed = (skipped: readonly Skipped[]): Skipped[] =>
  skipped.filter((skip) => !isOthers(skip));

/** Why there is nothing to take, and what would change that. */
export function emptyText(
  skipped: readonly Skipped[],
  { colors: { bold } }: Terminal,
  readyLabel: string,
  several = false,
): string[] {
  if (skipped.length === 0) {
    return [
      bold(`Nothing to take: no open issue carries the ${inert(readyLabel)} label and is free.`),
      'Label one that has a criterion, such as "- [ ] totals include tax".',
    ];
  }
  const reasons = countsOf(tally(skipped.map(({ reason }) => reason)));
  const next =
    skipped.find(({ reason }) => !NO_WAY_IN.has(reason)) ??
    skipped.findLast(({ reason }) => reason !== "other-label") ??
    skipped[0];
  return [
    bold(`Nothing to take: ${listOf(reasons, reasons.length)}.`),
    ...(next ? [inert(`Start with ${ticketRef(next, several)} (${next.detail}). ${next.fix}`)] : []),
  ];
}

/** `skipped #<n> <reason>` for each, with the fix where a person has to act. */
export function skippedText(skipped: readonly Skipped[], out: Terminal, several = false): string[] {
  const { yellow, dim } = out.colors;
  const lines = table(
    skipped.map(({ reason, detail, ...ticket }) => [
      `${dim("skipped")} ${ticketRef(ticket, several)} ${PASSING.has(reason) ? reason : yellow(reason)}`,
      inert(detail),
    ]),
  );
  return skipped.flatMap(({ reason, fix }, i) => [
    fit(lines[i] ?? "", out),
    ...(PASSING.has(reason) ? [] : [dim(`  fix: ${inert(fix)}`)]),
  ]);
}

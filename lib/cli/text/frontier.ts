import type { Frontier, Skipped } from "../../core/tickets/frontier.ts";
import { count, countsOf, listOf, notesOf, tally } from "../../core/words.ts";
import { reworkNote } from "./rework.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";

/** Reasons that pass with time or other work, so that their fix is not worth a line each. */
const PASSING = new Set(["blocked", "claimed", "settling", "has-pull-request", "cooling-down"]);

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

/** Summaries pass over claimed issues in silence. */
export const unclaimed = (skipped: readonly Skipped[]): Skipped[] =>
  skipped.filter(({ reason }) => reason !== "claimed");

/** Why there is nothing to take, and what would change that. */
export function emptyText(
  skipped: readonly Skipped[],
  { colors: { bold } }: Terminal,
  readyLabel: string,
): string[] {
  if (skipped.length === 0) {
    return [
      bold(`Nothing to take: no open issue carries the ${inert(readyLabel)} label and is free.`),
      'Label one that has a criterion, such as "- [ ] totals include tax".',
    ];
  }
  const reasons = countsOf(tally(skipped.map(({ reason }) => reason)));
  const next = skipped.find(({ reason }) => reason !== "blocked" && reason !== "spec") ?? skipped.at(-1);
  return [
    bold(`Nothing to take: ${listOf(reasons, reasons.length)}.`),
    ...(next ? [inert(`To open it, start with #${next.number} (${next.detail}). ${next.fix}`)] : []),
  ];
}

/** `skipped #<n> <reason>` for each, with the fix where a person has to act. */
export function skippedText(skipped: readonly Skipped[], out: Terminal): string[] {
  const { yellow, dim } = out.colors;
  const lines = table(
    skipped.map(({ number, reason, detail }) => [
      `${dim("skipped")} #${number} ${PASSING.has(reason) ? reason : yellow(reason)}`,
      inert(detail),
    ]),
  );
  return skipped.flatMap(({ reason, fix }, i) => [
    fit(lines[i] ?? "", out),
    ...(PASSING.has(reason) ? [] : [dim(`  fix: ${inert(fix)}`)]),
  ]);
}

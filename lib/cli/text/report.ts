import type { Report } from "../../../mod.ts";
import type { TicketKey } from "../../core/claims/board.ts";
import {
  describeOutcomes,
  describeSpent,
  dollars,
  minuteOf,
  pausesIn,
  workTime,
} from "../../core/report/words.ts";
import { ticketRef } from "../../core/repos.ts";
import { clip, listOf } from "../../core/words.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { pageWidth, wrapped } from "./wrap.ts";

/** The most characters of a host's name in the table, which leaves room for the title. */
const HOST_LENGTH = 16;

/** What needs a person, then each Ticket, then the totals. */
export function reportText(report: Report, out: Terminal): string[] {
  const { since, needsYou, tickets, totals, hosts, failed = [] } = report;
  const ref = (ticket: TicketKey) => ticketRef(ticket, report.repos !== undefined);
  const repos = listOf((report.repos ?? [report]).map(({ repo }) => repo));
  const { bold, dim, green, yellow } = out.colors;
  const cut = (line: string) => fit(line, { ...out, columns: pageWidth(out) });
  const fixLines = (fix: string) => wrapped(`fix: ${inert(fix)}`, 4, out).map(dim);

  const needs = [
    ...[
      ...pausesIn(report),
      ...failed.map(({ repo, message, fix }) => ({ notice: `${repo} could not be read: ${message}`, fix })),
    ].flatMap(({ notice, fix }) => [...wrapped(inert(notice), 2, out), ...fixLines(fix)]),
    ...needsYou.flatMap(({ kind, title, why, fix, ...need }) => [
      cut(`  ${ref(need)} ${yellow(`[${kind}]`)} ${inert(title)}`),
      ...wrapped(inert(why), 4, out),
      ...fixLines(fix),
    ]),
  ];
  const heading = ["  #", "outcome", "tries", "time", totals.costUsd === null ? "" : "cost", "host", "title"];
  const [header = "", ...rows] = table([
    heading,
    ...tickets.map(({ outcome, attempts, durationMs, costUsd, host, title, ...ticket }) => [
      `  ${ref(ticket)}`,
      (outcome === "merged" ? green : yellow)(outcome),
      String(attempts),
      workTime(durationMs),
      dollars(costUsd),
      inert(clip(host ?? "", HOST_LENGTH)),
      inert(title),
    ]),
  ]).map(cut);
  const results = [
    dim(header),
    ...tickets.flatMap(({ why, ...ticket }, i) => {
      const isSaid = needsYou.some((need) => ref(need) === ref(ticket));
      return [rows[i] ?? "", ...(why && !isSaid ? wrapped(inert(why), 6, out).map(dim) : [])];
    }),
    "",
    ...wrapped(describeOutcomes(report), 0, out).map(bold),
    ...table([
      ...hosts.map((spent) => [`  ${inert(spent.host)}`, describeSpent(spent)]),
      ["  in all", describeSpent(totals)],
    ]).map(cut),
  ];
  return [
    ...(needs.length > 0 ? [bold("Needs you"), ...needs] : [bold("Nothing needs you.")]),
    "",
    ...wrapped(`Tickets of ${repos} since ${minuteOf(since)}`, 0, out).map(bold),
    ...(tickets.length > 0 ? results : ["  none was worked on"]),
  ];
}

import type { Report } from "../../../mod.ts";
import {
  describeOutcomes,
  describeSpent,
  dollars,
  minuteOf,
  pauseNotice,
  workTime,
} from "../../core/report/words.ts";
import { clip } from "../../core/words.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { pageWidth, wrapped } from "./wrap.ts";

/** The most characters of a host's name in the table, which leaves room for the title. */
const HOST_LENGTH = 16;

/** What needs a person, then each Ticket, then the totals. */
export function reportText(report: Report, out: Terminal): string[] {
  const { repo, since, paused, needsYou, tickets, totals, hosts } = report;
  const { bold, dim, green, yellow } = out.colors;
  const cut = (line: string) => fit(line, { ...out, columns: pageWidth(out) });

  const needs = [
    ...(paused ? [...wrapped(inert(pauseNotice(paused)), 2, out), dim("    fix: fleetgate resume")] : []),
    ...needsYou.flatMap(({ number, kind, title, why, fix }) => [
      cut(`  #${number} ${yellow(`[${kind}]`)} ${inert(title)}`),
      ...wrapped(inert(why), 4, out),
      ...wrapped(`fix: ${inert(fix)}`, 4, out).map(dim),
    ]),
  ];
  const heading = ["  #", "outcome", "tries", "time", totals.costUsd === null ? "" : "cost", "host", "title"];
  const [header = "", ...rows] = table([
    heading,
    ...tickets.map(({ number, outcome, attempts, durationMs, costUsd, host, title }) => [
      `  #${number}`,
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
    ...tickets.flatMap(({ number, why }, i) => {
      const isSaid = needsYou.some((need) => need.number === number);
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
    ...wrapped(`Tickets of ${repo} since ${minuteOf(since)}`, 0, out).map(bold),
    ...(tickets.length > 0 ? results : ["  none was worked on"]),
  ];
}

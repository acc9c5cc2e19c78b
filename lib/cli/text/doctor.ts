import type { DoctorCheck, DoctorReport } from "../../../mod.ts";
import manifest from "../../../package.json" with { type: "json" };
import { countsOf, listOf, tally } from "../../core/words.ts";
import { table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";

const COLORS = { passed: "green", warning: "yellow", unknown: "dim", failed: "red" } as const;

const totals = (checks: readonly DoctorCheck[]) =>
  `${countsOf(tally(checks.map(({ status }) => (status === "warning" ? "with a warning" : status)))).join(", ")}.`;

/** A server's words as a cell of Markdown, in which they stay text and mention nobody. */
const cell = (text: string) =>
  inert(text)
    .replace(/[\\|`*_<[&]/g, "\\$&")
    .replaceAll("@", "@\u200b");

/** The checks with their fixes; or, after a live trial, a Markdown table for a bug report. */
export function doctorText({ checks, live }: DoctorReport, { colors }: Terminal): string[] {
  if (!live) {
    const rows = checks.flatMap(({ name, status, found, fix }) => [
      [colors[COLORS[status]](status), name, inert(found)],
      ...(fix ? [["", "", `${colors.bold("fix:")} ${inert(fix)}`]] : []),
    ]);
    return [...table(rows), "", totals(checks)];
  }
  const left = listOf(live.left.map((number) => `\`#${number}\``));
  return [
    `fleetgate ${manifest.version} on ${live.server}: ${totals(checks)}`,
    "",
    "| Check | Result | Found | Fix |",
    "| --- | --- | --- | --- |",
    ...checks.map(
      ({ name, status, found, fix }) => `| ${name} | ${status} | ${cell(found)} | ${cell(fix ?? "")} |`,
    ),
    ...(left
      ? ["", `Left behind: ${left}. GitHub lets only an admin delete an issue, and nobody a pull request.`]
      : []),
  ];
}

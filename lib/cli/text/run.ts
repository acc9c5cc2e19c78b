import type { RunReport } from "../../../mod.ts";
import { isSuccess, type JobReport, type Stop, TRY_LATER } from "../../core/run/report.ts";
import { FAILURES_TO_STOP } from "../../core/run/state.ts";
import { count, countsOf, listOf, tally } from "../../core/words.ts";
import { emptyText, skippedText } from "./frontier.ts";
import { gateText } from "./gate.ts";
import { reworkNote } from "./rework.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";

const STOPS: Record<Stop, string> = {
  interrupted: "Interrupted; what it held was given back.",
  "agent-asked": `Wound down, as the agent exited ${TRY_LATER}.`,
  failures: `Stopped after ${FAILURES_TO_STOP} Tickets failed in a row, which counts against none of them. Check the agent and its logs.`,
  error: "Stopped by an error.",
};

/** A Run's summary: each Ticket's outcome, then what needs a person, then what is left. */
export function runText(
  report: Omit<RunReport, "tickets"> & { tickets: readonly (JobReport & { log?: string })[] },
  out: Terminal,
  readyLabel: string,
): string[] {
  const { tickets, skipped, untaken, stopped, gate } = report;
  const { bold, dim, green, red } = out.colors;
  const rows = table(
    tickets.map(({ number, outcome, pullRequest, title }) => [
      `#${number}`,
      (isSuccess(outcome) ? green : red)(outcome),
      pullRequest ? `PR #${pullRequest}` : "",
      inert(title),
    ]),
  );
  const totals = countsOf(tally(tickets.map(({ outcome }) => outcome)));
  const idle = untaken.length === 0 && !stopped ? emptyText(skipped, out, readyLabel) : [];
  return [
    ...(tickets.length > 0 ? [bold(`${count(tickets.length, "Ticket")}: ${listOf(totals)}`)] : idle),
    ...tickets.flatMap(({ detail, outcome, attempt, log, rework }, i) => [
      fit(rows[i] ?? "", out),
      ...(rework ? [dim(`  ${reworkNote(rework)}`)] : []),
      ...(detail ? [`  attempt ${attempt}: ${inert(detail)}`] : []),
      ...(log && !isSuccess(outcome) && outcome !== "released" ? [dim(`  log: ${log}`)] : []),
    ]),
    ...skippedText(skipped, out),
    ...(untaken.length > 0
      ? [`Ready, and not taken: ${listOf(untaken.map(({ number }) => `#${number}`))}`]
      : []),
    ...(gate ? gateText(gate, out) : []),
    ...(stopped ? [STOPS[stopped]] : []),
  ];
}

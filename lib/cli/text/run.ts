import type { RunReport } from "../../../mod.ts";
import { describePause } from "../../core/claims/pause.ts";
import { dollars } from "../../core/report/words.ts";
import { ticketRef } from "../../core/repos.ts";
import { isSuccess, type JobReport, type StopReason, TRY_LATER } from "../../core/run/report.ts";
import { FAILURES_TO_STOP } from "../../core/run/state.ts";
import type { RunEnd } from "../../core/run/summary.ts";
import { count, countsOf, listOf, tally } from "../../core/words.ts";
import { emptyText, skippedText } from "./frontier.ts";
import { gateText } from "./gate.ts";
import { failuresText } from "./repos.ts";
import { reworkNote } from "./rework.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";

const STOPS: Record<StopReason, string> = {
  interrupted: "Interrupted; what it held was given back.",
  "agent-asked": `Wound down, as the agent reached its usage limit or exited ${TRY_LATER}. That cost no attempt. With --watch, a Run rests and goes on.`,
  failures: `Stopped after ${FAILURES_TO_STOP} Tickets failed in a row, which counts against none of them. Check the agent and its logs.`,
  error: "Stopped by an error.",
  paused: 'Run "fleetgate resume" to go on. With --watch, a Run waits for that.',
  "max-tickets": "Wound down, as it reached --max-tickets.",
  "max-cost": "Wound down, as it reached --max-cost.",
  "time-up": "Wound down, as the time of --for was up.",
};

/** A Ticket's detail. It names the attempt only if there was one. */
function detailText({ detail = "", attempt, notStarted, outcome }: JobReport): string {
  const label = notStarted ? "not started: " : outcome === "released" ? "" : `attempt ${attempt}: `;
  return `  ${label}${inert(detail)}`;
}

/** Why it ended. Where repositories ended for different reasons, each is named. */
function endsText(report: Pick<RunReport, "repos"> & RunEnd, out: Terminal): string[] {
  const endText = ({ gate, paused, stopped }: RunEnd) => [
    ...(gate ? gateText(gate, out) : []),
    ...(paused ? [inert(`Wound down, as the fleet is ${describePause(paused)}`)] : []),
    ...(stopped ? [STOPS[stopped]] : []),
  ];
  const { repos = [] } = report;
  if (new Set(repos.map((end) => endText(end).join())).size <= 1) return endText(report);
  return repos
    .filter(({ stopped }) => stopped !== "error")
    .flatMap((end) => endText(end).map((line, i) => (i === 0 ? `${end.repo}: ${line}` : line)));
}

/** A Run's summary: each Ticket's outcome, then what needs a person, then what is left. */
export function runText(
  report: Omit<RunReport, "tickets"> & { tickets: readonly (JobReport & { log?: string })[] },
  out: Terminal,
  readyLabel: string,
): string[] {
  const { tickets, skipped, untaken, stopped, costUsd, repos = [] } = report;
  const several = repos.length > 0 || report.failed !== undefined;
  const { bold, dim, green, red } = out.colors;
  const rows = table(
    tickets.map(({ outcome, pullRequest, title, ...ticket }) => [
      ticketRef(ticket, several),
      (isSuccess(outcome) ? green : red)(outcome),
      pullRequest ? `PR #${pullRequest}` : "",
      inert(title),
    ]),
  );
  const totals = countsOf(tally(tickets.map(({ outcome }) => outcome)));
  const cost = costUsd === undefined ? "" : `, for ${dollars(costUsd)}`;
  const idle = untaken.length === 0 && !stopped ? emptyText(skipped, out, readyLabel, several) : [];
  return [
    ...(tickets.length > 0 ? [bold(`${count(tickets.length, "Ticket")}: ${listOf(totals)}${cost}`)] : idle),
    ...tickets.flatMap(({ log, ...ticket }, i) => [
      fit(rows[i] ?? "", out),
      ...(ticket.rework ? [dim(`  ${reworkNote(ticket.rework)}`)] : []),
      ...(ticket.detail ? [detailText(ticket)] : []),
      ...(log && !ticket.notStarted && !isSuccess(ticket.outcome) && ticket.outcome !== "released"
        ? [dim(`  log: ${log}`)]
        : []),
    ]),
    ...skippedText(
      skipped.filter(({ reason }) => reason !== "other-label"),
      out,
      several,
    ),
    ...(untaken.length > 0
      ? [`Ready, and not taken: ${listOf(untaken.map((ticket) => ticketRef(ticket, several)))}`]
      : []),
    ...endsText(report, out),
    ...failuresText(report, out),
  ];
}

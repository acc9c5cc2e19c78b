import type { RepoStatus, Status, TicketStatus } from "../../../mod.ts";
import { pauseWords } from "../../core/report/words.ts";
import { clip, count, listOf, notesOf } from "../../core/words.ts";
import { gateText } from "./gate.ts";
import { paceText } from "./pace.ts";
import { failuresText } from "./repos.ts";
import { reworkNote } from "./rework.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { span } from "./time.ts";
import { wrapped } from "./wrap.ts";

const ADVICE: Partial<Record<TicketStatus["state"], string>> = {
  "handed-off": '"fleetgate report" says what each Hand-off needs of you.',
  rework: "Rework comes before any other Ticket that next or run takes.",
  stranded: "A Stranded Ticket is the first that next or run takes.",
  unswept: '"fleetgate sweep" puts an unswept Ticket right; so does next.',
};

const CHECKS: Record<NonNullable<TicketStatus["checks"]>["state"], string> = {
  none: "no checks",
  pending: "checks pending",
  success: "checks pass",
  failure: "checks fail",
  "red-base": "checks fail on the base too",
};

const REVIEWS: Record<NonNullable<TicketStatus["review"]>, string | undefined> = {
  "changes-requested": "changes requested",
  "open-thread": "an unresolved review thread",
  "needs-approval": "needs an approval",
  clear: undefined,
};

/** What is known of a Ticket, a sentence each for its Claim, its pull request and its failures. */
function detailsOf(ticket: TicketStatus): string[] {
  const { claim, holder, host, heldMs, remainingMs, pullRequest, checks, conflict, review, attempts, why } =
    ticket;
  const names = checks?.names.length ? ` (${listOf(checks.names)})` : "";
  return [
    notesOf(
      claim && `${claim} by ${holder}${host ? ` on ${host}` : ""}`,
      heldMs !== undefined && `for ${span(heldMs)}`,
      remainingMs !== undefined && `${span(remainingMs)} left`,
      attempts > 0 && count(attempts, "failed attempt"),
    ),
    notesOf(
      pullRequest && `pull request #${pullRequest}`,
      checks && CHECKS[checks.state] + names,
      conflict && "conflicts",
      review && REVIEWS[review],
    ),
    notesOf(reworkNote(ticket.rework)),
    clip(why ?? ""),
  ].filter(Boolean);
}

/** A pause, who holds what, and the queue. */
function repoText(
  { repo, paused, gate }: RepoStatus,
  tickets: readonly TicketStatus[],
  out: Terminal,
  several: boolean,
): string[] {
  const { bold, dim, green, yellow } = out.colors;
  const isWell = ({ state, checks }: TicketStatus) =>
    state === "held" ||
    (state === "in-review" && checks?.state !== "failure" && checks?.state !== "red-base");
  const headings = table(
    tickets.map((ticket) => [
      `  #${ticket.number}`,
      (isWell(ticket) ? green : yellow)(ticket.state),
      inert(ticket.title),
    ]),
  );
  const rows = tickets.flatMap((ticket, i) => [
    fit(headings[i] ?? "", out),
    ...detailsOf(ticket).flatMap((detail) => wrapped(inert(detail), 6, out).map(dim)),
  ]);
  const advice = [...new Set(tickets.flatMap(({ state }) => ADVICE[state] ?? []))];
  const pause = paused && pauseWords(paused, several ? repo : undefined);
  return [
    ...(pause
      ? [...wrapped(inert(pause.notice), 0, out).map(yellow), `"${pause.fix}" ends the pause.`, ""]
      : []),
    bold(`Tickets of ${repo}`),
    ...(rows.length > 0 ? rows : ["  none is held"]),
    ...advice.map((line) => dim(`  ${line}`)),
    "",
    ...(gate ? gateText(gate, out) : ["The queue could not be read."]),
    "",
  ];
}

/** Each repository, then the pace. */
export function statusText(status: Status, out: Terminal): string[] {
  const ticketsIn = (own: string) => status.tickets.filter(({ repo }) => repo === own);
  return [
    ...(status.repos ?? [status]).flatMap((own) =>
      repoText(own, ticketsIn(own.repo), out, status.repos !== undefined),
    ),
    ...paceText(status.pace).map((line, i) => (i === 0 ? out.colors.bold(line) : line)),
    ...failuresText(status, out),
  ];
}

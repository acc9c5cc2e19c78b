import type { Status, TicketStatus } from "../../../mod.ts";
import { count, notesOf } from "../../core/words.ts";
import { gateText } from "./gate.ts";
import { paceText } from "./pace.ts";
import { reworkNote } from "./rework.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { span } from "./time.ts";

const ADVICE: Partial<Record<TicketStatus["state"], string>> = {
  rework: "Rework comes before any other Ticket that next or run takes.",
  stranded: "A Stranded Ticket is the first that next or run takes.",
  unswept: '"fleetgate sweep" puts an unswept Ticket right; so does next.',
};

/** Who holds what, the queue and the pace. */
export function statusText({ repo, tickets, gate, pace }: Status, out: Terminal): string[] {
  const { bold, dim, green, yellow } = out.colors;
  const rows = tickets.map(
    ({ number, title, state, claim, holder, heldMs, remainingMs, pullRequest, attempts, rework }) => [
      `  #${number}`,
      (state in ADVICE ? yellow : green)(state),
      inert(claim ? `${claim} by ${holder}` : ""),
      dim(
        notesOf(
          heldMs !== undefined && `for ${span(heldMs)}`,
          remainingMs !== undefined && `${span(remainingMs)} left`,
          pullRequest && `pull request #${pullRequest}`,
          reworkNote(rework),
          attempts > 0 && count(attempts, "failed attempt"),
        ),
      ),
      inert(title),
    ],
  );
  const advice = [...new Set(tickets.flatMap(({ state }) => ADVICE[state] ?? []))];
  return [
    bold(`Tickets of ${repo}`),
    ...(rows.length > 0 ? table(rows).map((row) => fit(row, out)) : ["  none is held"]),
    ...advice.map((line) => dim(`  ${line}`)),
    "",
    ...(gate ? gateText(gate, out) : ["The queue could not be read."]),
    "",
    ...paceText(pace).map((line, i) => (i === 0 ? bold(line) : line)),
  ];
}

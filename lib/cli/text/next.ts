import type { Next } from "../../../mod.ts";
import { ticketRef } from "../../core/repos.ts";
import { emptyText, skippedText, unclaimed } from "./frontier.ts";
import { gateText } from "./gate.ts";
import { failuresText } from "./repos.ts";
import { reworkNote } from "./rework.ts";
import { inert, inertLines, type Terminal } from "./terminal.ts";

function answerText(next: Next, out: Terminal, readyLabel: string, several: boolean): string[] {
  const rework = next.rework ? ` (${reworkNote(next.rework)})` : "";
  if (next.claim) {
    const { repo } = next.ticket;
    return [
      out.colors.bold(`Claim ${next.claim.id}${several ? ` in ${repo}` : ""}${rework}`),
      ...(several ? [`Pass --repo ${repo} to each command about it.`] : []),
      "",
      ...inertLines(next.brief.trimEnd()),
    ];
  }
  if (next.ticket)
    return [`It would claim ${ticketRef(next.ticket, several)} ${inert(next.ticket.title)}${rework}`];
  if (next.gate) return gateText(next.gate, out);
  return [
    ...emptyText(next.skipped, out, readyLabel, several),
    ...skippedText(unclaimed(next.skipped), out, several),
  ];
}

/** The Claim with its brief, or why there is none. */
export function nextText(next: Next, out: Terminal, readyLabel: string, several: boolean): string[] {
  return [...answerText(next, out, readyLabel, several), ...failuresText(next, out)];
}

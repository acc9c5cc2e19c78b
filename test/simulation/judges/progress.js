// 6. Ordinary trouble costs one Ticket some time. It never ends the night, and never starves other Tickets.
import { isOpen } from "../world.js";

/** The defaults of `claims.attempts` and `claims.rounds`, and the failures in a row that point at a broken agent. */
const ATTEMPTS = 3;
const ROUNDS = 5;
const BROKEN_AGENT = 3;

/** The Tickets that are still open, or still show a Claim. */
export const unfinished = ({ tickets }) =>
  tickets.filter(({ issue }) => isOpen(issue) || issue.labels.includes("in-progress"));

export function progress(world, breach) {
  const pasts = new Map(world.tickets.map((ticket) => [ticket, { failures: 0, rounds: 0, excused: false }]));
  world.on("failure", (ticket) => pasts.get(ticket).failures++);
  for (const event of ["round", "reviewed"]) world.on(event, (ticket) => pasts.get(ticket).rounds++);
  world.on("rejected", (ticket) => Object.assign(pasts.get(ticket), { excused: true }));
  world.on("asked", ({ ticket }) => Object.assign(pasts.get(ticket), { excused: true }));

  /** The Tickets on which each process's agent has failed. */
  const failedOn = new Map();
  world.on("end", ({ process, ticket }, outcome) => {
    if (outcome === "failed") failedOn.set(process, new Set(failedOn.get(process)).add(ticket));
  });
  const hasOldName = ({ repos }) => repos[0] === world.renamed?.from;

  world.on("run-ended", ({ stopped }, process) => {
    const isBroken = stopped === "failures" && failedOn.get(process)?.size >= BROKEN_AGENT;
    if (!isBroken && !hasOldName(process)) breach(`the Run of ${process.name} ended: ${stopped}`);
  });
  world.on("thrown", (error, process) => {
    if (hasOldName(process) && error.message.includes(world.renamed.to)) return;
    breach(`${process.name} met ${error.fix ? `${error.code}: ${error.message}` : error.stack}`);
  });

  world.on("morning", () => {
    const left = unfinished(world).map(({ name, issue }) => `${name} (${issue.state}: ${issue.labels})`);
    if (left.length > 0 || world.pending > 0)
      breach(`left: ${left.join(", ") || "a command that never ended"}`);

    for (const [{ name, issue }, { failures, rounds, excused }] of pasts) {
      const handedOff = issue.labelEvents.some(({ label }) => label.name === "ready-for-human");
      const reworded = issue.edits.some(({ editor }, i) => i > 0 && editor === "stranger");
      const hasCause = excused || reworded || failures >= ATTEMPTS || failures + rounds > ROUNDS;
      if (handedOff && !hasCause) breach(`${name} was handed off after ${failures} failures`);
    }
  });
}

// npm run bench -- rework
import { kindOf } from "../support/busy-fleet.js";
import { bestFor, fortyTickets, IMPOSSIBLE, playNight } from "../support/troubled-night.js";
import { printTable, round } from "./measure.js";

const totals = (tickets) => ({
  merged: tickets.filter(({ end }) => end === "merged").length,
  "handed off": tickets.filter(({ end }) => end === "handed off").length,
  "agent starts": tickets.reduce((sum, { starts }) => sum + starts, 0),
});

export default async function rework() {
  const rows = { "the best possible": totals(bestFor(fortyTickets(IMPOSSIBLE[0]))) };
  for (const impossible of IMPOSSIBLE) {
    const { tickets, endedEarly, hours, checkRuns, world } = await playNight(fortyTickets(impossible));
    const count = (kind) => world.github.requests.filter((request) => kindOf(request) === kind).length;
    rows[impossible] = {
      ...totals(tickets),
      "ended early": endedEarly,
      hours: round(hours, 1),
      "CI runs": checkRuns,
      writes: count("write"),
      reads: count("read"),
      pushes: count("push"),
    };
  }
  printTable(Object.entries(rows).map(([name, row]) => ({ "The impossible Tickets": name, ...row })));
}

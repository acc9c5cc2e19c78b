import type { LandReport } from "../../../mod.ts";
import { table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";

/** What became of each delivered Ticket, and what holds back those that were not merged. */
export function landText({ tickets }: LandReport, { colors: { green, yellow } }: Terminal): string[] {
  if (tickets.length === 0) return ["Nothing to land: no Ticket is delivered."];
  return table(
    tickets.map(({ number, outcome, why = "" }) => [
      `#${number}`,
      (outcome === "merged" ? green : yellow)(outcome),
      inert(why),
    ]),
  );
}

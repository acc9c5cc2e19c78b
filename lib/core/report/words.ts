import { describePause, type Paused } from "../claims/pause.ts";
import { HOUR_MS, minutes } from "../time.ts";
import { count, countsOf, notesOf } from "../words.ts";
import type { Report } from "./report.ts";
import type { Spent } from "./tickets.ts";

/** `$1.20`, or nothing for a cost that no agent told. */
export const dollars = (costUsd: number | null): string => (costUsd === null ? "" : `$${costUsd.toFixed(2)}`);

/** `2027-01-02 18:00 UTC`, from an ISO 8601 time. */
export const minuteOf = (time: string): string => `${time.slice(0, 16).replace("T", " ")} UTC`;

/** `12.5 min`, `3.1 h`. */
export const workTime = (ms: number): string =>
  ms < HOUR_MS ? minutes(ms) : `${Number((ms / HOUR_MS).toFixed(1))} h`;

/** `3 attempts, 12 min of work, $1.20`. */
export function describeSpent({ attempts, durationMs, costUsd }: Spent): string {
  return notesOf(count(attempts, "attempt"), `${workTime(durationMs)} of work`, dollars(costUsd));
}

/** `3 Tickets: 2 merged, 1 failed`. */
export function describeOutcomes({ tickets, totals }: Report): string {
  return `${count(tickets.length, "Ticket")}: ${countsOf(totals.outcomes).join(", ")}`;
}

/** A pause, and the command that ends it. Among several repositories, both name their `repo`. */
export function pauseWords(paused: Paused, repo?: string): { notice: string; fix: string } {
  return {
    notice: `${repo ?? "The fleet"} is ${describePause(paused)}`,
    fix: repo ? `fleetgate resume --repo ${repo}` : "fleetgate resume",
  };
}

/** Each pause that a report shows, with the command that ends it. */
export function pausesIn(report: Report): { notice: string; fix: string }[] {
  return (report.repos ?? [report]).flatMap(({ repo, paused }) =>
    paused ? pauseWords(paused, report.repos && repo) : [],
  );
}

import { type RepoFailure, withFailures } from "../repos.ts";
import { timeOf } from "../time.ts";
import { tally } from "../words.ts";
import { NEED_KINDS } from "./needs.ts";
import type { Report } from "./report.ts";
import { sumOfSpent } from "./tickets.ts";

/** One report of several repositories. What needs a person stays in its order of urgency. */
export function combineReports(
  reports: readonly [Report, ...Report[]],
  failed: readonly RepoFailure[],
): Report {
  const [first] = reports;
  if (reports.length + failed.length === 1) return first;
  const tickets = reports.flatMap(({ tickets }) => tickets);
  const spent = reports.flatMap(({ hosts }) => hosts);
  const hosts = [...new Set(spent.map(({ host }) => host))].sort();
  return {
    ...first,
    repos: reports.map(({ repo, paused }) => ({ repo, ...(paused && { paused }) })),
    since: timeOf(Math.max(...reports.map(({ since }) => Date.parse(since)))),
    needsYou: reports
      .flatMap(({ needsYou }) => needsYou)
      .sort((a, b) => NEED_KINDS.indexOf(a.kind) - NEED_KINDS.indexOf(b.kind)),
    tickets,
    totals: { outcomes: tally(tickets.map(({ outcome }) => outcome)), ...sumOfSpent(tickets) },
    hosts: hosts.map((host) => ({ host, ...sumOfSpent(spent.filter((other) => other.host === host)) })),
    ...withFailures(failed),
  };
}

import type { PaceStatus } from "../../../mod.ts";
import { RULE_WORDS } from "../../core/pace/rule-words.ts";
import { count } from "../../core/words.ts";
import { inert } from "./terminal.ts";
import { span } from "./time.ts";

const REACH = {
  process: "this process only",
  host: 'this host only ("fleetgate status" counts all that share its pace)',
  fleet: "the whole fleet",
};

/** `now`, or `in 27s, after the gap within a batch`. */
export function waitText({ waitMs, rule }: PaceStatus["nextWrite"]): string {
  return rule ? `in ${span(waitMs)}, after ${RULE_WORDS[rule]}` : "now";
}

/** The ledger at a glance, under a heading. It has no colour, so it needs no terminal. */
export function paceText(status: PaceStatus): string[] {
  const row = (name: string, value: string) => `  ${name.padEnd(14)}${value}`;
  return [
    `Pace of ${inert(status.identity)}`,
    row("ledger", REACH[status.reach]),
    row("last hour", `${status.lastHour} of ${status.hourly} writes`),
    row("next write", waitText(status.nextWrite)),
    row("next content", waitText(status.nextContent)),
    ...(status.waiting > 0 ? [row("in line", count(status.waiting, "write"))] : []),
    ...status.batches.map(({ remaining, mine, expiresAt }) =>
      row("batch", `${count(remaining, "write")} left${mine ? ", yours" : ""}; expires ${expiresAt}`),
    ),
    ...(status.stoppedUntil ? [row("stopped", `by GitHub until ${status.stoppedUntil}`)] : []),
  ];
}

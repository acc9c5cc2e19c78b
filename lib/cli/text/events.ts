import type { FleetEvent } from "../../../mod.ts";
import { RULE_WORDS } from "../../core/pace/rule-words.ts";
import type { JobProgress } from "../../core/run/report.ts";
import type { ActionResult } from "../../core/strokes/journal.ts";
import { count, notesOf } from "../../core/words.ts";
import { reworkNote } from "./rework.ts";
import { inert } from "./terminal.ts";
import { clockTime, span } from "./time.ts";

type Told = Exclude<FleetEvent, { type: "transition" }>;

/** The events that are about the whole fleet, in whichever repository they were met. */
const FLEET_WIDE: readonly Told["type"][] = ["wait", "rest", "batch"];

/** One line for an event, as of `now`. Among `several` repositories, it names its own. */
export function eventText(event: Told, now: number, several = false): string {
  const text = plainText(event, now);
  if (!several || event.repo === undefined || FLEET_WIDE.includes(event.type)) return text;
  return text.startsWith("#") ? `${event.repo}${text}` : `${event.repo}: ${text}`;
}

function plainText(event: Told, now: number): string {
  const until = "until" in event ? `${span(event.until - now)}, until ${clockTime(event.until)}` : "";
  switch (event.type) {
    case "retry":
      return `${inert(event.cause)}; trying again in ${span(event.until - now)}`;
    case "wait":
      return `waiting ${until}, for ${RULE_WORDS[event.rule]} (${event.rule})`;
    case "doubt":
      return `the reply to ${event.op} is missing; looking for the write for up to ${until}`;
    case "rest":
      return `the agent is at its limit; resting ${until}`;
    case "stroke":
      return `requestId ${event.requestId}: ${count(event.pacing.writes, "write")}`;
    case "batch":
      return `announced a batch of ${count(event.writes, "write")}`;
    case "job": {
      const { number, state, title, detail } = event.job;
      const notes = jobNotes(event.job);
      return inert(`#${number} ${state}${notes && ` (${notes})`}: ${detail ?? title}`);
    }
    case "warned":
      return `#${event.number} warned: ${event.reason}`;
    case "queue":
    case "notice":
      return inert(event.message);
    case "gate":
      return `${inert(event.message)}; waiting`;
    case "observed":
      return `enforce would refuse: ${inert(event.message)}`;
    case "ticket":
      return `#${event.number} ${event.outcome}`;
    case "action":
      return `[${event.index + 1}/${event.of}] ${event.result.op} ${event.result.status} ${whereOf(event.result)}`.trim();
  }
}

/** `attempt 2, PR #14`. */
export function jobNotes({ attempt, notStarted, pullRequest, rework }: JobProgress): string {
  return notesOf(
    reworkNote(rework),
    attempt > 1 && !notStarted && `attempt ${attempt}`,
    pullRequest && `PR #${pullRequest}`,
  );
}

/** The URL of what an action touched, or at least its number. */
export function whereOf({ url, number }: ActionResult): string {
  return inert(url ?? (number ? `#${number}` : ""));
}

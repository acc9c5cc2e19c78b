import type { StrokeReport } from "../../../mod.ts";
import type { ActionResult } from "../../core/strokes/journal.ts";
import { count } from "../../core/words.ts";
import { whereOf } from "./events.ts";
import { table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { span } from "./time.ts";

/** A line for each action. */
export function resultsText(
  results: readonly ActionResult[],
  { colors: { green, red, dim, yellow } }: Terminal,
): string[] {
  const paint = { done: green, "already-done": green, failed: red, unconfirmed: yellow, "not-run": dim };
  return table(
    results.map((result, i) => [
      `${i + 1}.`,
      inert(result.op),
      paint[result.status](result.status),
      whereOf(result) +
        (result.ignored ? yellow(`  GitHub ignored: ${inert(result.ignored.join(", "))}`) : ""),
    ]),
  );
}

/** Each action's result, or what a dry run foresees. */
export function strokeText(
  { requestId, pacing, results, timetable, relay }: StrokeReport,
  out: Terminal,
  dryRun?: boolean,
): string[] {
  if (timetable) {
    const rows = timetable.map(({ action, op, waitMs, rule }) => [
      rule ? `+${span(waitMs)}` : "now",
      `${action}.`,
      op,
      out.colors.dim(rule ?? ""),
    ]);
    return [
      ...table(rows),
      `Dry run: ${count(timetable.length, "write")} in ${span(timetable.at(-1)?.waitMs ?? 0)}. Nothing was sent.`,
    ];
  }
  if (dryRun && relay)
    return [
      `Dry run: ${count(pacing.writes, "write")} in a run of up to ${span(relay.ceilingMs)}. Nothing was sent.`,
    ];
  const whole = results.every(({ status }) => status.endsWith("done"));
  return [
    ...resultsText(results, out),
    ...(whole ? [] : [`To resume, send the same actions with --request-id ${requestId}`]),
  ];
}

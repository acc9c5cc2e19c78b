import { count } from "../../core/words.ts";
import type { StrokeReport } from "../../shell/strokes/write.ts";
import { whereOf } from "./events.ts";
import { table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { span } from "./time.ts";

/** Each action's result, or the timetable of a dry run. */
export function strokeText({ requestId, results, timetable }: StrokeReport, { colors }: Terminal): string[] {
  const { green, red, dim, yellow } = colors;
  if (timetable) {
    return [
      ...table(
        timetable.map(({ action, op, waitMs, rule }) => [
          rule ? `+${span(waitMs)}` : "now",
          `${action}.`,
          op,
          dim(rule ?? ""),
        ]),
      ),
      `Dry run: ${count(timetable.length, "write")} in ${span(timetable.at(-1)?.waitMs ?? 0)}. Nothing was sent.`,
    ];
  }
  const paint = { done: green, "already-done": green, failed: red, unconfirmed: yellow, "not-run": dim };
  const rows = results.map((result, i) => [
    `${i + 1}.`,
    result.op,
    paint[result.status](result.status),
    whereOf(result) + (result.ignored ? yellow(`  GitHub ignored: ${inert(result.ignored.join(", "))}`) : ""),
  ]);
  const whole = results.every(({ status }) => status.endsWith("done"));
  return [
    ...table(rows),
    ...(whole ? [] : [`To resume, send the same actions with --request-id ${requestId}`]),
  ];
}

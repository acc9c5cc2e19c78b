import { type ErrorCode, FleetgateError, isFleetgateError, messageOf } from "../errors.ts";
import type { ActionResult } from "../strokes/journal.ts";
import { workflowCommand } from "../workflow-command.ts";

const TITLE = "fleetgate-result-v1";
/** The runner cuts a message near 4 kB. */
const PART = 3000;

/** What a run of the Relay did, or why it did nothing. */
export interface RelayOutcome {
  readonly requestId: string | null;
  /** Empty when it stopped before it had a Stroke. */
  readonly results: readonly ActionResult[];
  readonly error?: { readonly code: ErrorCode; readonly message: string; readonly fix: string };
}

/** The outcome as workflow commands. Annotations are all of a run's output that GitHub's API hands back. */
export function annotationsOf(outcome: RelayOutcome): string[] {
  // In ASCII, characters are bytes, and no part can end inside one.
  const json = JSON.stringify(outcome).replace(
    /[^!-~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const parts = json.match(new RegExp(`.{1,${PART}}`, "g")) ?? [];
  return parts.map((part, i) => workflowCommand("notice", { title: `${TITLE} ${i}` }, part));
}

/** What {@link annotationsOf} wrote, unchecked; nothing if it is missing or cut short. */
export function outcomeIn(
  annotations: readonly { readonly title: string; readonly message: string }[],
): unknown {
  const parts = annotations
    .filter(({ title }) => title.startsWith(`${TITLE} `))
    .sort((a, b) => a.title.localeCompare(b.title));
  try {
    return JSON.parse(parts.map(({ message }) => message).join(""));
  } catch {
    return undefined;
  }
}

/** The outcome as the run's page shows it. An error may quote the payload, so it stands in an indented code block. */
export function summaryOf({ requestId, results, error }: RelayOutcome): string {
  const rows = results.map(({ op, status, url = "" }, i) => `| ${i + 1} | ${op} | ${status} | ${url} |`);
  return [
    `## fleetgate: ${error ? "stopped" : "done"}`,
    ...(requestId ? [`requestId \`${requestId}\``] : []),
    ...(rows.length > 0 ? [["| | Op | Status | Where |", "|---|---|---|---|", ...rows].join("\n")] : []),
    ...(error ? [`${error.message}\n${error.fix}`.replace(/^/gm, "    ")] : []),
    "",
  ].join("\n\n");
}

/** The outcome of a run that `error` stopped. */
export function stoppedBy(
  error: unknown,
  known: Omit<RelayOutcome, "error"> = { requestId: null, results: [] },
): RelayOutcome {
  const { code, message, fix, details } = isFleetgateError(error)
    ? error
    : new FleetgateError("bug", messageOf(error), "Report it, with the run's log.");
  return {
    ...known,
    results: (details.results as ActionResult[] | undefined) ?? known.results,
    error: { code, message, fix },
  };
}

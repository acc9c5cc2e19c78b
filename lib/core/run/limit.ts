import { endOfLog } from "../quoting.ts";
import { HOUR_MS, MINUTE_MS } from "../time.ts";

/** How Claude Code, Codex and Gemini CLI say that their model has reached a limit. */
export const LIMIT_PATTERN = [
  "Request rejected \\(429\\)",
  "Credit balance is too low",
  "hit your usage limit",
  "Quota exceeded",
  "exhausted your daily quota",
].join("|");

/** Enough for a stack trace after the message. Words further back are about the work. */
export const LAST_LINES = 20;

const REST_MS = { first: 5 * MINUTE_MS, most: HOUR_MS };

/** The line, among the last of a failed agent's output, which says that it is at its limit. */
export function limitIn(output: string, pattern: string): string | undefined {
  const limit = new RegExp(pattern, "i");
  return endOfLog(output)
    .split("\n")
    .filter(Boolean)
    .slice(-LAST_LINES)
    .findLast((line) => limit.test(line));
}

/** How long a Run's `nth` rest since its last success lasts. */
export const restMs = (nth: number): number => Math.min(REST_MS.first * 2 ** (nth - 1), REST_MS.most);

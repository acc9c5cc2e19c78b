import { GRADES } from "../claims/board.ts";
import type { Grading } from "../claims/grades.ts";
import { listOf } from "../words.ts";

/** The JSON object that a verify command's output ends with, or nothing. Lines before it are its own business. */
export function gradingIn(output: string): unknown {
  const text = output.slice(0, output.lastIndexOf("}") + 1);
  try {
    return JSON.parse(text.slice(text.lastIndexOf("\n{") + 1));
  } catch {
    return undefined;
  }
}

/** `grading`, if it gives each of `criteria` criteria exactly one grade. Anything less is never taken for `met`. */
export function wholeGrading(grading: unknown, criteria: number): Grading | undefined {
  const lists = GRADES.map((grade) => (grading as Record<string, unknown> | null | undefined)?.[grade] ?? []);
  if (!lists.every(Array.isArray)) return undefined;
  const graded = lists.flat().sort((a, b) => a - b);
  const whole = graded.length === criteria && graded.every((number, i) => number === i + 1);
  return whole ? Object.fromEntries(GRADES.map((grade, i) => [grade, lists[i]])) : undefined;
}

/** Why a grading fails the attempt, if it does. */
export function unmetIn({ unmet = [] }: Grading): string | undefined {
  if (unmet.length === 0) return undefined;
  return unmet.length === 1
    ? `criterion ${unmet[0]} is unmet`
    : `criteria ${listOf(unmet.map(String))} are unmet`;
}

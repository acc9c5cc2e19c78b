import { FleetgateError } from "../errors.ts";
import type { TicketCriterion } from "../tickets/reading.ts";
import { count } from "../words.ts";
import { GRADES, type Grade } from "./board.ts";

/** A lease has room for the fingerprints of this many criteria. */
const MAX_GRADED = 500;

/** Criteria by their numbers in the brief, from 1. */
export type Grading = { readonly [grade in Grade]?: readonly number[] };

/** FNV-1a. It only has to notice that a line was reworded. */
function hash(text: string): string {
  let sum = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return (sum >>> 0).toString(36);
}

/**
 * Names each criterion by its words and where it stands, so that the text around it may change. Identical lines
 * are "the second of three": once one of them is ticked, no other can be mistaken for it.
 */
export function fingerprints(criteria: readonly Pick<TicketCriterion, "text" | "comment">[]): string[] {
  const totals = new Map<string, number>();
  const places = criteria.map(({ text, comment = "" }) => {
    const key = `${comment.replace(/.*#/, "")} ${text}`;
    totals.set(key, (totals.get(key) ?? 0) + 1);
    return { key, nth: totals.get(key) };
  });
  return places.map(({ key, nth }) => hash(`${nth}/${totals.get(key)} ${key}`));
}

/** The fingerprints that a lease keeps. */
export const gradable = (criteria: readonly Pick<TicketCriterion, "text" | "comment">[]): string[] =>
  fingerprints(criteria).slice(0, MAX_GRADED);

/** A grading by fingerprint. Throws if it names a criterion that the Claim does not have, or one twice. */
export function gradesOf(grading: Grading, criteria: readonly string[]): Record<string, Grade> {
  const grades: Record<string, Grade> = {};
  for (const grade of GRADES) {
    for (const number of grading[grade] ?? []) {
      const key = criteria[number - 1];
      if (key === undefined) {
        const fix = `It has ${count(criteria.length, "criterion", "criteria")} to grade, numbered from 1 as in the brief.`;
        throw new FleetgateError("invalid-input", `The Claim has no criterion ${number}`, fix);
      }
      if ((grades[key] ?? grade) !== grade) {
        throw new FleetgateError(
          "invalid-input",
          `Criterion ${number} is graded both ${grades[key]} and ${grade}`,
          "Choose one.",
        );
      }
      grades[key] = grade;
    }
  }
  return grades;
}

/** `grading`, less the criteria that a lease has no room for. */
export function withinLimit(grading: Grading): Grading {
  return Object.fromEntries(
    GRADES.map((grade) => [grade, grading[grade]?.filter((number) => number <= MAX_GRADED)]),
  );
}

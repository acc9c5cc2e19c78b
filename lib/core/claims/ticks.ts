import { criteriaOf } from "../markdown/criteria.ts";
import type { Issue } from "../tickets/issue.ts";
import type { TicketCriterion } from "../tickets/reading.ts";
import { sameText } from "../words.ts";
import type { Grade } from "./board.ts";
import { fingerprints } from "./grades.ts";

/** A body or comment with its `met` criteria ticked. */
export interface TickedText {
  /** The comment's id; absent for the body. */
  readonly comment?: string;
  readonly body: string;
}

/** Each text of `issue` that holds a `met` criterion, with one character changed for each. */
export function tickedTexts(
  issue: Issue,
  criteria: readonly TicketCriterion[],
  grades: Readonly<Record<string, Grade>>,
): TickedText[] {
  const keys = fingerprints(criteria);
  const met = criteria.filter((_, i) => grades[keys[i] ?? ""] === "met");
  return [{ id: undefined, url: undefined, body: issue.body }, ...issue.comments].flatMap(
    ({ id, url, body }) => {
      const lines = new Set(met.filter(({ comment }) => comment === url).map(({ line }) => line));
      if (lines.size === 0) return [];
      const units = body.split("");
      for (const { line, offset } of criteriaOf(body)) if (lines.has(line)) units[offset] = "x";
      return [{ comment: id, body: units.join("") }];
    },
  );
}

/**
 * The edit that a write went over, if one fell between reading `read` and writing `wrote`. `revisions` are newest
 * first. Unless both texts are among them, they are not what they are taken for, and nothing is concluded.
 */
export function overwrittenEdit(
  revisions: readonly string[],
  read: string,
  wrote: string,
): string | undefined {
  const [latest, before, ...earlier] = revisions;
  const between = sameText(latest, wrote) && !sameText(before, read) && !sameText(before, wrote);
  return between && earlier.some((revision) => sameText(revision, read)) ? before : undefined;
}

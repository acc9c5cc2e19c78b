import { criteriaOf } from "../markdown/criteria.ts";
import type { Issue } from "../tickets/issue.ts";
import type { TicketCriterion } from "../tickets/reading.ts";
import { sameText } from "../words.ts";
import type { Grade } from "./board.ts";
import { fingerprints } from "./grades.ts";

/** A new text for an issue's body or one of its comments. */
export interface TextEdit {
  /** The comment's id; absent for the body. */
  readonly comment?: string;
  readonly body: string;
}

/** Each text of `issue` that holds a `met` criterion, with one character changed for each. */
export function tickedTexts(
  issue: Issue,
  criteria: readonly TicketCriterion[],
  grades: Readonly<Record<string, Grade>>,
): TextEdit[] {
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

/** The text of an issue's body, or of the comment with that id. */
export function textOf(issue: Issue, comment: string | undefined): string {
  return (comment ? issue.comments.find(({ id }) => id === comment)?.body : issue.body) ?? "";
}

/** The edit that puts back what `written` went over, unless someone has changed the text again since. */
export function restoredText(
  issue: Issue,
  { comment, body }: TextEdit,
  overwritten: string,
): TextEdit | undefined {
  return sameText(textOf(issue, comment), body) ? { comment, body: overwritten } : undefined;
}

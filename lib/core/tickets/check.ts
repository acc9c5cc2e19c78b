import { isFleetgateError } from "../errors.ts";
import { blockersIn, type ForeignReference } from "../markdown/blocked-by.ts";
import { criteriaIn } from "../markdown/criteria.ts";
import { type Document, parseDocument } from "../markdown/document.ts";
import { areOnlyReferences } from "../markdown/epic.ts";
import { nearMissesIn } from "../markdown/near-misses.ts";
import { clip } from "../words.ts";
import { NO_CRITERIA } from "./reasons.ts";

/** Something to know about a line of a file. */
export interface Note {
  readonly line: number;
  readonly detail: string;
  readonly fix: string;
}

/** A fault in a file. */
export interface Finding extends Note {
  readonly reason: string;
}

/** How a Ticket's text would be read. */
export interface TicketCheck {
  readonly criteria: readonly { readonly text: string; readonly line: number }[];
  readonly blockedBy: readonly number[];
  readonly findings: readonly Finding[];
  /** What is no fault, but may surprise: near misses beside real criteria, and blockers in other repositories. */
  readonly notes?: readonly Note[];
}

/**
 * Reads a Ticket's text as the Guards would, before it is filed.
 *
 * @param repo `OWNER/REPO`; without it, only `#14` and `GH-14` are references.
 */
export function checkTicket(markdown: string, repo = ""): TicketCheck {
  try {
    const document = parseDocument(markdown);
    const boxes = criteriaIn(document).map(({ text, line }) => ({ text, line }));
    const criteria = areOnlyReferences(boxes) ? [] : boxes;
    const { own, foreign } = blockersIn(document, repo);
    const { notes: nearMisses = [] } = criteria.length > 0 ? notesOn(document) : {};
    const notes = [...nearMisses, ...foreign.map((reference) => foreignNote(reference, repo))];
    return {
      criteria,
      blockedBy: own.map(({ number }) => number),
      findings: criteria.length > 0 ? [] : noCriteriaFindings(document),
      ...(notes.length > 0 && { notes: notes.sort((a, b) => a.line - b.line) }),
    };
  } catch (error) {
    return { criteria: [], blockedBy: [], findings: [tooComplexFinding(error)] };
  }
}

/** What to say of a blocker that the text names outside `home`, which is empty if no repository is known. */
export function foreignNote({ repo, number, line }: ForeignReference, home: string): Note {
  const where = home === "" ? "may be in another repository" : "is in another repository";
  return {
    line,
    detail: `${repo}#${number} ${where}, where naming it blocks nothing`,
    fix: 'To wait for it, add a native "blocked by" link.',
  };
}

/** The near misses of a text, if it has any. */
export function notesOn(document: Document): Pick<TicketCheck, "notes"> {
  const notes = nearMissesIn(document).map(({ line, text, fix }) => ({
    line,
    detail: `not a criterion: ${clip(text.trim())}`,
    fix,
  }));
  return notes.length > 0 ? { notes } : {};
}

/** What to tell the author of a text that has no criterion. */
export function noCriteriaFindings(document: Document): Finding[] {
  const { notes = [{ line: 1, ...NO_CRITERIA }] } = notesOn(document);
  return notes.map((note) => ({ reason: "no-criteria", ...note }));
}

/** The finding for a text past a limit. Any other error is thrown on. */
export function tooComplexFinding(error: unknown): Finding {
  if (!isFleetgateError(error, "too-complex")) throw error;
  return { reason: error.code, line: Number(error.details.line ?? 1), detail: error.message, fix: error.fix };
}

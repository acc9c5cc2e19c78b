import { isFleetgateError } from "../errors.ts";
import { referencesIn } from "../markdown/blocked-by.ts";
import { criteriaIn } from "../markdown/criteria.ts";
import { type Document, parseDocument } from "../markdown/document.ts";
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
  /** Lines that look like criteria and are not, beside some that are. They are no fault. */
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
    const criteria = criteriaIn(document).map(({ text, line }) => ({ text, line }));
    const blockedBy = referencesIn(document, repo).map(({ number }) => number);
    if (criteria.length === 0) return { criteria, blockedBy, findings: noCriteriaFindings(document) };
    return { criteria, blockedBy, findings: [], ...notesOn(document) };
  } catch (error) {
    return { criteria: [], blockedBy: [], findings: [tooComplexFinding(error)] };
  }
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

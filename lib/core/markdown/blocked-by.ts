import { type Document, parseDocument } from "./document.ts";
import { mayHoldLabel } from "./label.ts";
import { mentionsIn } from "./mentions.ts";
import { blockedBySections, dependencySections } from "./sections.ts";
import { sourceLines } from "./source.ts";
import { OTHER_WORDS } from "./wordings.ts";

/** An issue that a section names as a blocker. */
export interface Reference {
  readonly number: number;
  /** The line of its first mention, counted from 1. */
  readonly line: number;
  /** That source line, trimmed. */
  readonly quote: string;
  /** Whether only other words name it, such as `Depends on`. They also cite work that is long done. */
  readonly onlyWhileOpen: boolean;
}

/** A reference to an issue of another repository. */
export interface ForeignReference extends Reference {
  /** `owner/name`, in lower case. */
  readonly repo: string;
}

/**
 * The issues that `doc` names as blockers, each once: those of `repo` (`owner/name`) ascending, and the others
 * as they come. A mention under `Blocked by` goes before one under other words.
 */
export function blockersIn(doc: Document, repo: string): { own: Reference[]; foreign: ForeignReference[] } {
  const home = repo.toLowerCase();
  const blockedBy = blockedBySections(doc);
  const passages = [...blockedBy, ...dependencySections(doc, blockedBy)];
  const quotes = passages.length === 0 ? [] : sourceLines(doc).map((text) => text.trim());
  const own: Reference[] = [];
  const foreign: ForeignReference[] = [];
  const seen = new Set<string>();
  for (const [index, { line, text }] of passages.entries()) {
    for (const { repo = home, number } of mentionsIn(text)) {
      const key = `${repo}#${number}`;
      if (seen.has(key)) continue;
      seen.add(key);
      const reference = {
        number,
        line,
        quote: quotes[line - 1] ?? "",
        onlyWhileOpen: index >= blockedBy.length,
      };
      if (repo === home) own.push(reference);
      else foreign.push({ ...reference, repo });
    }
  }
  return { own: own.sort((a, b) => a.number - b.number), foreign };
}

/**
 * Reads the numbers of the issues that a body says it is blocked by or depends on, each once, ascending.
 * References to repositories other than `repo` (`owner/name`) are left out. A text with no label is not parsed.
 *
 * @example
 * readBlockedBy("Blocked by: #15, ~~#3~~, other/repo#9 and acme/shop#14", "acme/shop");
 * // [14, 15]
 *
 * @throws {FleetgateError} `too-complex`, as {@link parseDocument} does.
 */
export function readBlockedBy(markdown: string, repo: string): number[] {
  return mayHoldLabel(markdown) || OTHER_WORDS.test(markdown)
    ? blockersIn(parseDocument(markdown), repo).own.map(({ number }) => number)
    : [];
}

import { type Document, parseDocument } from "./document.ts";
import { mayHoldLabel } from "./label.ts";
import { mentionsIn } from "./mentions.ts";
import { blockedBySections } from "./sections.ts";
import { sourceLines } from "./source.ts";

/** An issue that a `Blocked by` section names. */
export interface Reference {
  readonly number: number;
  /** The line of its first mention, counted from 1. */
  readonly line: number;
  /** That source line, trimmed. */
  readonly quote: string;
  /** Whether only other words name it, such as `Depends on`. They also cite work that is long done. */
  readonly onlyWhileOpen: boolean;
}

/** The issues of `repo` (`owner/name`) that the `Blocked by` sections of `doc` name, each once, ascending. */
export function referencesIn(doc: Document, repo: string): Reference[] {
  const own = repo.toLowerCase();
  const firstLines = new Map<number, number>();
  for (const { line, text } of blockedBySections(doc)) {
    for (const mention of mentionsIn(text)) {
      if ((mention.repo ?? own) === own && !firstLines.has(mention.number))
        firstLines.set(mention.number, line);
    }
  }
  if (firstLines.size === 0) return [];
  const quotes = sourceLines(doc).map((text) => text.trim());
  return [...firstLines]
    .map(([number, line]) => ({ number, line, quote: quotes[line - 1] ?? "", onlyWhileOpen: false }))
    .sort((a, b) => a.number - b.number);
}

/**
 * Reads the numbers of the issues that a body says it is blocked by, each once, ascending. References to
 * repositories other than `repo` (`owner/name`) are left out. A text with no label is not parsed.
 *
 * @example
 * readBlockedBy("Blocked by: #15, ~~#3~~, other/repo#9 and acme/shop#14", "acme/shop");
 * // [14, 15]
 *
 * @throws {FleetgateError} `too-complex`, as {@link parseDocument} does.
 */
export function readBlockedBy(markdown: string, repo: string): number[] {
  return mayHoldLabel(markdown)
    ? referencesIn(parseDocument(markdown), repo).map(({ number }) => number)
    : [];
}

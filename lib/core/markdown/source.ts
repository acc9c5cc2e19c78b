import type { Nodes } from "mdast";
import type { Document } from "./document.ts";

/** A stretch of one source line. */
export interface Passage {
  /** Counted from 1. */
  readonly line: number;
  /** The index of its first character in the original string. */
  readonly offset: number;
  /** As long as the original stretch, with struck-out text and HTML comments blanked by spaces. */
  readonly text: string;
}

/** Where a node lies in the original string: from `start`, on `line`, up to but not including `end`. */
export interface Span {
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

/** Matches any of Markdown's three line ends. */
export const LINE_END = /\r\n?|\n/;

// The parser drops a byte order mark before it starts counting.
function textStart(doc: Document): number {
  return doc.source.startsWith("\uFEFF") ? 1 : 0;
}

/** Where `node` lies in `doc.source`. */
export function spanOf(doc: Document, node: Nodes): Span {
  const { start, end } = node.position ?? {};
  const shift = textStart(doc);
  return { line: start?.line ?? 1, start: (start?.offset ?? 0) + shift, end: (end?.offset ?? 0) + shift };
}

/** The lines of `doc` as they were written: line 1 is at index 0. */
export function sourceLines(doc: Document): string[] {
  return doc.source.slice(textStart(doc)).split(LINE_END);
}

/** Whether only indentation comes before `offset` on its line. */
export function startsLine(doc: Document, offset: number): boolean {
  let index = offset;
  while (doc.source[index - 1] === " " || doc.source[index - 1] === "\t") index--;
  return index === textStart(doc) || LINE_END.test(doc.source.charAt(index - 1));
}

/** The part of `passage` from index `start` of its text up to `end`, without the spaces around it. */
export function partOf(passage: Passage, start: number, end?: number): Passage {
  const part = passage.text.slice(start, end);
  const text = part.trimStart();
  return {
    line: passage.line,
    offset: passage.offset + start + part.length - text.length,
    text: text.trimEnd(),
  };
}

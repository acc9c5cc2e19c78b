import type { ListItem, Nodes } from "mdast";
import { type Document, parseDocument } from "./document.ts";
import { maskHiddenText } from "./hidden-text.ts";
import { LINE_END, spanOf, startsLine } from "./source.ts";

/** An unticked task item. */
export interface Criterion {
  /** The source of the item's first paragraph, its lines joined by one space. */
  readonly text: string;
  /** Counted from 1. */
  readonly line: number;
}

/** A criterion, and where to tick it. */
export interface LocatedCriterion extends Criterion {
  /** The index, in the original string, of the space inside `[ ]`. */
  readonly offset: number;
}

const BOX = /^[-*+] \[ \][ \t]+(?=\S)/;

/** The criteria of a parsed document, in order. */
export function criteriaIn(doc: Document): LocatedCriterion[] {
  const criteria: LocatedCriterion[] = [];

  function visit(node: Nodes): void {
    const criterion = node.type === "listItem" ? criterionAt(doc, node) : undefined;
    if (criterion !== undefined) criteria.push(criterion);
    if (node.type === "root" || node.type === "list" || node.type === "listItem")
      node.children.forEach(visit);
  }

  visit(doc.tree);
  return criteria;
}

// `item.checked` is not enough: it is also set on numbered items and after a wider gap.
function criterionAt(doc: Document, item: ListItem): LocatedCriterion | undefined {
  const [first] = item.children;
  if (first === undefined) return undefined;
  const { line, start } = spanOf(doc, item);
  // An underline or a delimiter row makes the paragraph a heading or a table, but GitHub keeps its box.
  const paragraph = first.type === "heading" || first.type === "table" ? (first.children[0] ?? first) : first;
  const source = doc.source.slice(start, spanOf(doc, paragraph).end);
  const box = BOX.exec(source);
  if (box === null || !startsLine(doc, start)) return undefined;
  const text = source
    .slice(box[0].length)
    .split(LINE_END)
    .map((part) => part.trim())
    .join(" ");
  // A template's placeholder, `- [ ] <!-- describe it -->`, shows no text.
  if (maskHiddenText(text, "markdown").trim() === "") return undefined;
  return { text, line, offset: start + "- [".length };
}

/**
 * The criteria of a text, with their offsets. A text that cannot hold a box is not parsed.
 *
 * @throws {FleetgateError} `too-complex`, as {@link parseDocument} does.
 */
export function criteriaOf(markdown: string): LocatedCriterion[] {
  return /[-*+] \[ \]/.test(markdown) ? criteriaIn(parseDocument(markdown)) : [];
}

/**
 * Reads the acceptance criteria of an issue body or a comment: the unticked `- [ ]` items that GitHub draws
 * as checkboxes. Ticked, numbered and quoted items do not count, nor does anything in code or a comment.
 *
 * @example
 * parseCriteria("- [x] adds up\n- [ ] totals include tax\n");
 * // [{ text: "totals include tax", line: 2 }]
 *
 * @throws {FleetgateError} `too-complex`, as {@link parseDocument} does.
 */
export function parseCriteria(markdown: string): Criterion[] {
  return criteriaOf(markdown).map(({ text, line }) => ({ text, line }));
}

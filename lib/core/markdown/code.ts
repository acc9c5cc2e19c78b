import type { Nodes } from "mdast";
import type { Document } from "./document.ts";
import { cover, pairBackticks, type Range } from "./hidden-text.ts";
import { spanOf } from "./source.ts";

const CODE_TAG = /^\s*<(?:pre|code)\b/i;

/** The source of `doc`, as long as before, with its code blocks and code spans blanked by spaces. */
export function withoutCode(doc: Document): string {
  const ranges: Range[] = [];

  function visit(node: Nodes): void {
    const { start, end } = spanOf(doc, node);
    if (node.type === "code" || (node.type === "html" && CODE_TAG.test(node.value))) {
      ranges.push([start, end]);
    } else if (node.type === "paragraph" || node.type === "heading" || node.type === "tableCell") {
      for (const [from, to] of codeSpans(doc.source.slice(start, end)))
        ranges.push([start + from, start + to]);
    } else if ("children" in node) {
      node.children.forEach(visit);
    }
  }

  visit(doc.tree);
  return cover(doc.source, ranges, " ");
}

function codeSpans(source: string): Range[] {
  const ends = pairBackticks(source);
  const spans: Range[] = [];
  for (const { index } of source.matchAll(/\\[\\`]|`+/g)) {
    const end = ends.get(index);
    if (end !== undefined && index >= (spans.at(-1)?.[1] ?? 0)) spans.push([index, end]);
  }
  return spans;
}

import type { Nodes } from "mdast";
import { parseDocument } from "./document.ts";
import { hiddenRanges, type Range } from "./hidden-text.ts";
import { spanOf } from "./source.ts";

/**
 * Where a text has comments that the page does not show, in order. One in a code block or span does show.
 *
 * @throws {FleetgateError} `too-complex`, as {@link parseDocument} does.
 */
export function commentsIn(markdown: string): Range[] {
  const doc = parseDocument(markdown);
  const comments: Range[] = [];
  // Raw HTML can leave a comment open. It then hides the blocks below, until another comment ends.
  let openedAt: number | undefined;

  function visit(node: Nodes): void {
    const { start, end } = spanOf(doc, node);
    if (node.type === "definition") {
      // `[//]: # (text)` is Markdown's own way to write a comment.
      if (openedAt === undefined && /^#?$/.test(node.url)) comments.push([start, end]);
    } else if (["html", "paragraph", "heading", "tableCell"].includes(node.type)) {
      const syntax = node.type === "html" ? "html" : "markdown";
      for (const [from, to] of hiddenRanges(markdown.slice(start, end), syntax).comments) {
        openedAt ??= start + from;
        if (!markdown.endsWith("-->", start + to)) continue;
        comments.push([openedAt, start + to]);
        openedAt = undefined;
      }
    } else if ("children" in node) {
      node.children.forEach(visit);
    }
  }

  visit(doc.tree);
  return openedAt === undefined ? comments : [...comments, [openedAt, markdown.length]];
}

/** `text` with the `ranges`, which are in order, cut out. */
export function without(text: string, ranges: readonly Range[]): string {
  const kept = ranges.map(([start], index) => text.slice(ranges[index - 1]?.[1] ?? 0, start));
  return kept.join("") + text.slice(ranges.at(-1)?.[1] ?? 0);
}

import type { List, ListItem, Nodes } from "mdast";
import type { Document } from "./document.ts";
import { maskHiddenText } from "./hidden-text.ts";
import { LINE_END, type Passage, partOf, type Span, spanOf } from "./source.ts";

/** A line that shows on the page, less its list marker, checkbox or heading marks, with hidden text masked. */
export interface ProseLine extends Passage {
  readonly block: Block;
  /** The lists around the line, outermost first. */
  readonly lists: readonly List[];
  /** The innermost list item around the line. */
  readonly item: ListItem | undefined;
  /** Whether it is the first line of `item`. */
  readonly opensItem: boolean;
}

/** The block that a line belongs to. Its lines all share this one object. */
export interface Block extends Span {
  readonly type: "paragraph" | "heading" | "table" | "html" | "thematicBreak";
  /** The level of a heading. */
  readonly depth?: number;
}

const CODE_OR_QUOTE_TAG = /^\s*<(?:pre|code|script|style|textarea|blockquote)\b/i;
const ONLY_TAGS = /^(?:<\/?[a-z]+(?:\s[^<>]*)?>\s*)*$/i;

/** Every line of `doc` outside code blocks, quotes and comments, in order. */
export function proseLines(doc: Document): ProseLine[] {
  const lines: ProseLine[] = [];

  function visit(node: Nodes, lists: readonly List[], item?: ListItem): void {
    if (node.type === "root") {
      for (const child of node.children) visit(child, lists);
    } else if (node.type === "list") {
      const inside = [...lists, node];
      for (const entry of node.children) for (const child of entry.children) visit(child, inside, entry);
    } else {
      const block = blockOf(doc, node);
      if (block === undefined) return;
      let opensItem = item?.children[0] === node;
      for (const { line, offset, text } of linesOf(doc, block)) {
        lines.push({ line, offset, text, block, lists, item, opensItem });
        opensItem = false;
      }
    }
  }

  visit(doc.tree, []);
  return lines;
}

function blockOf(doc: Document, node: Nodes): Block | undefined {
  switch (node.type) {
    case "heading": {
      const [text] = node.children;
      return { type: node.type, depth: node.depth, ...spanOf(doc, text ?? node) };
    }
    case "html":
      return CODE_OR_QUOTE_TAG.test(node.value) ? undefined : { type: node.type, ...spanOf(doc, node) };
    case "paragraph": {
      const span = spanOf(doc, node);
      // The parser skips one character after a checkbox without counting it, even if it is a line end.
      const skippedLineEnd =
        node.position?.start.column !== 1 && LINE_END.test(doc.source.charAt(span.start - 1));
      return { type: node.type, ...span, start: span.start - Number(skippedLineEnd) };
    }
    case "table":
    case "thematicBreak":
      return { type: node.type, ...spanOf(doc, node) };
    default:
      return undefined;
  }
}

function linesOf(doc: Document, block: Block): Passage[] {
  const isHtml = block.type === "html";
  const source = doc.source.slice(block.start, block.end);
  let offset = block.start;
  return maskHiddenText(source, isHtml ? "html" : "markdown")
    .split(LINE_END)
    .map((text, index) => {
      const passage = partOf({ line: block.line + index, offset, text }, 0);
      offset += text.length + (doc.source.startsWith("\r\n", offset + text.length) ? 2 : 1);
      return passage;
    })
    .filter(({ text }) => text !== "" && !(isHtml && ONLY_TAGS.test(text)));
}

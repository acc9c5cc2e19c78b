import type { Root } from "mdast";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTaskListItemFromMarkdown } from "mdast-util-gfm-task-list-item";
import { gfmTable } from "micromark-extension-gfm-table";
import { gfmTaskListItem } from "micromark-extension-gfm-task-list-item";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { checkSize, parserLimits } from "./limits.ts";

/** A Markdown text, parsed once for all the readers. */
export interface Document {
  /** The text as it was given, byte order mark and line ends included. */
  readonly source: string;
  /** Its blocks, with inline markup left as plain text. Offsets in it do not count a byte order mark. */
  readonly tree: Root;
}

// Resolving these takes minutes on a long run of emphasis marks, and the readers work from the source.
const INLINE_CONSTRUCTS = [
  "attention",
  "autolink",
  "characterEscape",
  "characterReference",
  "codeText",
  "hardBreakEscape",
  "htmlText",
  "labelEnd",
  "labelStartImage",
  "labelStartLink",
];

const withoutTables = unified()
  .use(remarkParse)
  .data("micromarkExtensions", [{ disable: { null: INLINE_CONSTRUCTS } }, gfmTaskListItem(), parserLimits])
  .data("fromMarkdownExtensions", [gfmTaskListItemFromMarkdown()]);

const withTables = withoutTables();
withTables.data("micromarkExtensions")?.push(gfmTable());
withTables.data("fromMarkdownExtensions")?.push(gfmTableFromMarkdown());

// The table extension reads every line an extra time, so it runs only if there may be a delimiter row.
const DELIMITER_ROW = /^[ \t>]*[|:-][ \t|:-]*$/gm;

function mayHoldTable(markdown: string): boolean {
  return markdown.match(DELIMITER_ROW)?.some((row) => /[|:]/.test(row)) ?? false;
}

/**
 * Parses the block structure of GitHub Flavored Markdown.
 *
 * @throws {FleetgateError} `too-complex`, with the `line` in its details, if the text is past a limit.
 */
export function parseDocument(markdown: string): Document {
  checkSize(markdown);
  return { source: markdown, tree: (mayHoldTable(markdown) ? withTables : withoutTables).parse(markdown) };
}

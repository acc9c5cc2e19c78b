import type { Document } from "../markdown/document.ts";
import type { ProseLine } from "../markdown/prose.ts";
import { spanOf } from "../markdown/source.ts";
import { isBlockerHeading } from "../markdown/wordings.ts";
import type { Edit } from "./body.ts";
import { catalogOf } from "./catalog.ts";
import { numberOf, slugOf, stemOf } from "./file-names.ts";
import { dependenciesIn } from "./references.ts";

/** Something that a file says about itself, and the edits that take it out of the body. */
export interface HeaderField {
  readonly text: string;
  readonly edits: readonly Edit[];
}

const TITLE_NUMBER =
  /^\[?(?<word>(?:issue|ticket|task|slice)[ -]?#?|#)?(?<digits>\d{1,3})(?:\]?\s*(?<mark>[:：.)·|–—-])(?!\d)\s*|\]?\s+)/i;

/** A {@link HeaderField} that is written under its name. */
export interface NamedField extends HeaderField {
  readonly line: number;
}

/** The title of the file at `path`: the one `given` in front matter, else its opening H1, else its slug. */
export function titleOf(path: string, given: string | undefined, doc?: Document): HeaderField {
  const first = doc?.tree.children.find((node) => node.type === "heading");
  const [words] = first?.depth === 1 ? first.children : [];
  // The plan's catalog is made of titles, so here a reference is known by its form alone.
  const find = (text: string) => dependenciesIn(text, catalogOf([]));
  const heading =
    words?.type === "text" && !isBlockerHeading(words.value, find) ? clean(path, words.value) : "";
  const slug = (slugOf(path) || stemOf(path)).replace(/[-_]+/g, " ");
  const text = clean(path, given ?? "") || heading || slug.charAt(0).toUpperCase() + slug.slice(1);
  if (doc === undefined || first === undefined || text !== heading) return { text, edits: [] };
  const { start, end } = spanOf(doc, first);
  return { text, edits: [withoutLines(doc.source, start, end)] };
}

function clean(path: string, title: string): string {
  const text = title.replace(/\s+/g, " ").trim();
  const { 0: prefix = "", groups: { word, digits = "", mark } = {} } = TITLE_NUMBER.exec(text) ?? {
    groups: {} as Record<string, string>,
  };
  // "404 page" and "3-pane layout" keep their numbers.
  const isSetOff =
    word !== undefined || digits.startsWith("0") || (mark !== undefined && !prefix.endsWith("-"));
  const isNumber = isSetOff || (Number(digits) === numberOf(path) && prefix.endsWith(" "));
  return (isNumber ? text.slice(prefix.length) : text).replace(/#(?=0\d{1,2}\b)/g, "");
}

/** The first `name: value` among `lines`, bold or not, the line under a heading `name`, or a row `| name | value |`. */
export function fieldOf(name: string, doc: Document, lines: readonly ProseLine[]): NamedField | undefined {
  const labelled = new RegExp(`(?<=^|[·|]) ?[*_]*${name}[*_]* ?[:：]([^·|]*)`, "i");
  const alone = new RegExp(`^${name}:?$`, "i");
  const row = new RegExp(`^\\|? *[*_]*${name}[*_:]* *\\|([^|]*)\\|?$`, "i");
  let inHeader = true;
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1];
    const after = lines[index + 2];
    if (line.block.type === "heading" && alone.test(line.text) && next && next.block.type !== "heading") {
      const isAll = after === undefined || after.block.type === "heading";
      const isCriterion = typeof next.item?.checked === "boolean";
      const edits = isAll && !isCriterion ? [line, next].map((each) => withoutLine(doc, each)) : [];
      return { ...valueAt(next, lines), edits };
    }
    const cell = inHeader && line.block.type === "table" ? row.exec(line.text)?.[1] : undefined;
    if (cell !== undefined) return { text: cell, line: line.line, edits: [] };
    const match = labelled.exec(line.text);
    // Further down, a list or a table that says "Status:" describes the feature.
    const isPlain = line.lists.length === 0 && line.block.type !== "table";
    if (match && (isPlain || (inHeader && typeof line.item?.checked !== "boolean"))) {
      const text = match[1] ?? "";
      const isBelow = /^[\s*_]*$/.test(text) && match[0] === line.text && next && isBareValue(next);
      const value = isBelow ? valueAt(next, lines) : { text, line: line.line };
      return { ...value, edits: removalOf(match, doc, lines, index) };
    }
    inHeader &&= (line.block.depth ?? 1) === 1;
  }
  return undefined;
}

/** A heading or another field is not the value of the name above it. */
function isBareValue({ block, text }: ProseLine): boolean {
  return block.type === "paragraph" && !/[:：]/.test(text);
}

/** The value that starts at `first`, with its box. In a list of boxes it is the last one ticked. */
function valueAt(first: ProseLine, lines: readonly ProseLine[]): Pick<NamedField, "text" | "line"> {
  if (typeof first.item?.checked !== "boolean") return { text: first.text, line: first.line };
  const ticked = lines.findLast(
    ({ lists, item, opensItem }) => opensItem && item?.checked && lists.at(-1) === first.lists.at(-1),
  );
  return ticked
    ? { text: `[x] ${ticked.text}`, line: ticked.line }
    : { text: `[ ] ${first.text}`, line: first.line };
}

function removalOf(match: RegExpExecArray, doc: Document, lines: readonly ProseLine[], at: number): Edit[] {
  const before = lines[at - 1];
  const line = lines[at];
  const after = lines[at + 1];
  if (line === undefined || line.block.type === "table") return [];
  if (match[0] === line.text) {
    // Two lists would become one, and the second a part of the first one's section.
    const partsLists = line.lists.length === 0 && before?.item !== undefined && after?.item !== undefined;
    const edit = withoutLine(doc, line);
    return [partsLists ? { ...edit, put: "<!-- -->\n\n" } : edit];
  }
  // One field of several goes with its separator.
  const start = line.offset + match.index;
  const end = start + match[0].length;
  const gap = /^[·|] */.exec(line.text.slice(match[0].length))?.[0].length ?? 0;
  return [match.index === 0 ? { start, end: end + gap, put: "" } : { start: start - 1, end, put: "" }];
}

function withoutLine({ source }: Document, { offset, text }: ProseLine): Edit {
  const edit = withoutLines(source, offset, offset + text.length);
  // Half of a comment must stay with its other half.
  const count = (mark: string) => source.slice(edit.start, edit.end).split(mark).length;
  return count("<!--") === count("-->") ? edit : { start: offset, end: offset + text.length, put: "" };
}

/** Takes out whole lines, and one of the two blank lines around them. */
function withoutLines(source: string, from: number, to: number): Edit {
  const start = source.lastIndexOf("\n", from) + 1;
  const end = source.indexOf("\n", to) + 1 || source.length;
  const standsAlone = (start === 0 || source[start - 2] === "\n") && source[end] === "\n";
  return { start, end: end + Number(standsAlone), put: "" };
}

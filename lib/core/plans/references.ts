import { cover } from "../markdown/hidden-text.ts";
import { mentionsIn } from "../markdown/mentions.ts";
import type { Catalog } from "./catalog.ts";
import { isSpecName, numberOf } from "./file-names.ts";
import { linksIn } from "./links.ts";

/** Something in a line of a `Blocked by` section that names a blocker. */
export interface PlanReference {
  readonly index: number;
  readonly end: number;
  /** The files that it may mean. Anything but one is a fault, unless it is an `issue`. */
  readonly paths: readonly string[];
  /** Set if it was written as a number. */
  readonly number?: number;
  /** A real issue, as `owner/repo#12`. */
  readonly issue?: string;
}

/** Stands in for text that an earlier form has taken. */
const TAKEN = "\uFFFC";

const WEB_ADDRESS = /https?:\/\/[^\s<>()]*(?<![,;])/gi;
const NAME = /[\p{L}\p{N}.][\p{L}\p{M}\p{N}_./\\-]*/gu;
const STEM = /(?:^|[\\/])\d{1,4}[a-z]?[-_][^\\/]*\p{L}[^\\/]*$/iu;
const KEYWORD = "(?:issue|ticket|task|slice)";
const KEYWORD_BEFORE = new RegExp(String.raw`\b${KEYWORD}[ -]?$`, "i");
const NUMBER = new RegExp(
  String.raw`(?<![a-z0-9]|\d[.:])(?<word>${KEYWORD}s?[ #-]?)?(?<digits>\d{1,3})(?![a-z0-9%]|[.:]\d|-[a-z])`,
  "gi",
);
const SEPARATOR = /(?:[,;&+/、，；·|→]|\b(?:and|or))[\s*_`[(]*$/i;
const ONLY_JOINS = /^(?:[^\p{L}\p{N}(]|\([^()]*\)|and|or|to|through)*$/iu;
const WORD_FOLLOWS = /^\s+(?!and\b|or\b|to\b|through\b)\p{Ll}/u;

const leads = (text: string, index: number): boolean =>
  index < 9 && /^[\s*_`["'~]*$/.test(text.slice(0, index));

/** The references in one line of a `Blocked by` section, in order. Each form takes its text from the next. */
export function referencesIn(line: string, catalog: Catalog): PlanReference[] {
  const found: PlanReference[] = [];
  let rest = line;
  for (const form of [linked, issues, named, hashed, numbered]) {
    const more = form(rest, catalog);
    for (const reference of more) found.push(reference);
    rest = cover(
      rest,
      more.map(({ index, end }) => [index, end]),
      TAKEN,
    );
    if (form === issues) rest = rest.replace(WEB_ADDRESS, (address) => "x".repeat(address.length));
  }
  if (found.length > 0) return found.map((each) => dressed(line, each)).sort((a, b) => a.index - b.index);
  const paths = catalog.byWords(line);
  return paths.length > 0 ? [{ index: 0, end: line.length, paths }] : [];
}

const NUMBERED_FILE = /(?:^|[\\/(`[])(?:0\d{1,2}-|\d{2,3}(?:-[^\\/]*)?\.md)/i;
const ITEM_ENDS =
  /^[*_`\]]*(?:\s*(?:$|[,;&/:、，；·|→–—(~〜]|\.(?!\w)|-[\s\d])|\s+(?:\+|(?:and|or|to|through)\b))/;

/**
 * As {@link referencesIn}, under `Dependencies` and the like. Packages, versions and documents are listed there
 * too, so only what cannot be one of those is kept.
 */
export function dependenciesIn(line: string, catalog: Catalog): PlanReference[] {
  const kept: PlanReference[] = [];
  for (const reference of referencesIn(line, catalog)) {
    if (namesTicket(reference, line, kept.length > 0)) kept.push(reference);
  }
  return kept;
}

function namesTicket(
  { index, end, paths, number, issue }: PlanReference,
  line: string,
  followsOne: boolean,
): boolean {
  if (issue !== undefined) return true;
  const written = line.slice(index, end);
  if (number === undefined) {
    const isPackageName = /^[^\p{L}\p{N}]*\p{Ll}+[^\p{L}\p{N}]*$/u.test(written);
    return paths.length > 0 ? !isPackageName : NUMBERED_FILE.test(written);
  }
  const isMarked = /[#a-z]|\b0\d/i.test(written);
  if (isMarked) return true;
  // "1, 2" lists Tickets, but "node 18, 20", "2 GB of memory" and "Dependencies: 0" do not.
  return (
    (followsOne || leads(line, index)) && ITEM_ENDS.test(line.slice(end)) && (number > 0 || paths.length > 0)
  );
}

/** The reference with the backticks or brackets around it. */
function dressed(line: string, reference: PlanReference): PlanReference {
  let { index, end } = reference;
  while (["``", "[]"].includes(line.charAt(index - 1) + line.charAt(end)) && line[end + 1] !== "(") {
    index--;
    end++;
  }
  return { ...reference, index, end };
}

function linked(text: string, catalog: Catalog): PlanReference[] {
  return linksIn(text).flatMap(({ index, end, target }) => {
    if (!/\.md$/i.test(target)) return [];
    const paths = catalog.byName(target);
    return paths.length > 0 || isMissingFile(target, leads(text, index)) ? [{ index, end, paths }] : [];
  });
}

/** A document that is only cited, as in "(see CONTEXT.md)", is no blocker. */
function isMissingFile(path: string, isFirst: boolean): boolean {
  return !isSpecName(path) && (isFirst || /(?:^|[\\/])\d{2,3}-[^\\/]*$/.test(path));
}

function issues(text: string): PlanReference[] {
  return mentionsIn(text).flatMap(({ index, end, repo, number }) =>
    repo === undefined ? [] : [{ index, end, paths: [], issue: `${repo}#${number}` }],
  );
}

function named(text: string, catalog: Catalog): PlanReference[] {
  return [...text.matchAll(NAME)].flatMap(({ 0: run, index }) => {
    const name = run.replace(/(?<![._/-])[._/-]+$/, "");
    const isFile = /.\.md$/i.test(name);
    if (!isFile && !STEM.test(name)) return [];
    const paths = catalog.byName(name);
    // "a 30-second timeout" is prose.
    const isMissing = isFile
      ? isMissingFile(name, leads(text, index))
      : /(?:^|\/)0\d{1,2}-/.test(name) ||
        (leads(text, index) && catalog.byNumber(numberOf(name) ?? -1).length > 0);
    const start = text[index - 1] === "#" ? index - 1 : index;
    return paths.length > 0 || isMissing ? [{ index: start, end: index + name.length, paths }] : [];
  });
}

function hashed(text: string, catalog: Catalog): PlanReference[] {
  const zeros = [...text.matchAll(/#0{1,2}\b/g)].map(({ 0: all, index }) => ({
    index,
    end: index + all.length,
    number: 0,
  }));
  return [...zeros, ...mentionsIn(text)].map(({ index, end, number }) => {
    const keyword = KEYWORD_BEFORE.exec(text.slice(Math.max(0, index - 8), index))?.[0] ?? "";
    return { index: index - keyword.length, end, number, paths: catalog.byNumber(number) };
  });
}

function numbered(text: string, catalog: Catalog): PlanReference[] {
  const found: PlanReference[] = [];
  for (const { 0: whole, groups: { word, digits = "" } = {}, index } of text.matchAll(NUMBER)) {
    const end = index + whole.length;
    const number = Number(digits);
    const paths = catalog.byNumber(number);
    const from = Math.max(found.at(-1)?.end ?? 0, index - 200);
    const gap = text.slice(from, index);
    const after = text.slice(end, end + 12);
    const isPadded = /^0\d/.test(digits);
    const previous = gap.lastIndexOf(TAKEN);
    const continuesList =
      (previous >= 0 || from === found.at(-1)?.end) && ONLY_JOINS.test(gap.slice(previous + 1));
    const isProse = !isPadded && WORD_FOLLOWS.test(after);
    // After a separator, "1, 2 or 4 panes" in a title must stay prose.
    const counts = leads(text, index)
      ? !isProse || paths.length > 0
      : SEPARATOR.test(gap)
        ? isPadded || (!isProse && (continuesList || /^\s*[:–—(]|^ - /.test(after) || /;\s*$/.test(gap)))
        : continuesList && isRangeMark(gap.slice(previous + 1));
    if (word === undefined && !counts) continue;
    // "Issues 1 and 2" keeps its first word.
    found.push({ index: /s[ #-]?$/i.test(word ?? "") ? end - digits.length : index, end, number, paths });
  }
  return found;
}

/** Whether `text`, between two numbers, makes them the ends of a range. */
export function isRangeMark(text: string): boolean {
  return /^(?:[–~〜-]|\.{2,3}| (?:to|through) )$/.test(text);
}

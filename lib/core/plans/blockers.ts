import type { Document } from "../markdown/document.ts";
import { startsWithNone } from "../markdown/label.ts";
import { blockedBySections, dependencySections } from "../markdown/sections.ts";
import { spanOf } from "../markdown/source.ts";
import type { Finding } from "../tickets/check.ts";
import { clip, listOf } from "../words.ts";
import { type Edit, mentionOf } from "./body.ts";
import type { Catalog } from "./catalog.ts";
import type { Draft } from "./draft.ts";
import { isEmptyValue } from "./front-matter.ts";
import { dependenciesIn, isRangeMark, type PlanReference, referencesIn } from "./references.ts";
import { withWrappedLines } from "./wrapped.ts";

/** What blocks one Ticket. */
export interface Blockers {
  /** Each file's path, with the line that first names it. */
  readonly files: Map<string, number>;
  readonly issues: Set<string>;
  /** They turn the references into mentions. */
  readonly edits: Edit[];
  /** The lines of checkboxes that name blockers, and so are no criteria. */
  readonly boxes: Set<number>;
  readonly findings: Finding[];
}

/** Resolves the blockers in a Ticket's front matter and sections. */
export function blockersOf(draft: Draft, catalog: Catalog): Blockers {
  const blockers: Blockers = {
    files: new Map(),
    issues: new Set(),
    edits: [],
    boxes: new Set(),
    findings: [],
  };
  for (const { text, line } of draft.blockers) {
    if (isEmptyValue(text) || startsWithNone(text)) continue;
    // A value here is never prose, so an id such as `AUTH-03` can only mean a file.
    const value = text.replace(/^[a-z]+[-_]?(?=\d{1,3}$)/i, "");
    const references = referencesIn(value, catalog);
    if (references.length === 0) blockers.findings.push(faultOf(text, [], line));
    record(blockers, references, value, line, catalog);
  }
  if (draft.doc) readSections(blockers, draft.doc, draft, catalog);
  return blockers;
}

/** The passages that name blockers, each with its references. */
function passagesOf(doc: Document, { path, lines }: Draft, catalog: Catalog) {
  const blockersIn = (text: string) => referencesIn(text, catalog);
  // A Ticket may well have the title of the package that it brings in.
  const othersIn = (text: string) =>
    dependenciesIn(text, catalog).filter(({ paths }) => paths.length !== 1 || paths[0] !== path);
  // These decide where a section ends, and "- [ ] 3 retries are made" is a criterion.
  const find = (text: string) => (/^[1-9]\d* \p{Ll}/u.test(text) ? [] : blockersIn(text));
  const blockedBy = withWrappedLines(blockedBySections(doc, find), lines);
  const others = withWrappedLines(dependencySections(doc, blockedBy, othersIn), lines);
  return [
    ...blockedBy.map((passage) => ({ ...passage, references: blockersIn(passage.text) })),
    ...others.map((passage) => ({ ...passage, references: othersIn(passage.text) })),
  ];
}

function readSections(blockers: Blockers, doc: Document, draft: Draft, catalog: Catalog): void {
  const { lines } = draft;
  const items = new Map(lines.filter(({ opensItem }) => opensItem).map(({ line, item }) => [line, item]));
  for (const { text, line, offset, references } of passagesOf(doc, draft, catalog)) {
    record(blockers, references, text, line, catalog);
    for (const { index, end, paths } of references) {
      const [path] = paths;
      if (path !== undefined)
        blockers.edits.push({ start: offset + index, end: offset + end, put: mentionOf(path) });
    }
    const item = items.get(line);
    if (typeof item?.checked !== "boolean" || references.length === 0) continue;
    // On GitHub the box would be a criterion, and one that no work can meet.
    const start = doc.source.indexOf("[", spanOf(doc, item).start);
    blockers.edits.push({ start, end: start + "[ ] ".length, put: "" });
    blockers.boxes.add(line);
  }
}

function record(
  { files, issues, findings }: Blockers,
  references: readonly PlanReference[],
  text: string,
  line: number,
  catalog: Catalog,
): void {
  const add = (written: string, paths: readonly string[]) => {
    const [path] = paths;
    if (path === undefined || paths.length > 1) findings.push(faultOf(written, paths, line));
    else if (!files.has(path)) files.set(path, line);
  };
  for (const [at, { index, end, paths, number = 0, issue }] of references.entries()) {
    const previous = references[at - 1];
    if (previous?.number !== undefined && paths.length > 0 && isRangeMark(text.slice(previous.end, index))) {
      for (let between = previous.number + 1; between < number; between++) {
        if (catalog.byNumber(between).length > 0) add(String(between), catalog.byNumber(between));
      }
    }
    if (issue === undefined) add(text.slice(index, end), paths);
    else issues.add(issue);
  }
}

function faultOf(written: string, paths: readonly string[], line: number): Finding {
  return paths.length === 0
    ? {
        reason: "unknown-blocker",
        line,
        detail: `${clip(written)} matches no Ticket of this plan`,
        fix: "Name one of the plan's files. For an issue that is already on GitHub, write OWNER/REPO#N or its URL.",
      }
    : {
        reason: "ambiguous-blocker",
        line,
        detail: `${clip(written)} matches ${listOf(paths)}`,
        fix: "Name the file in full, or give each file a number of its own.",
      };
}

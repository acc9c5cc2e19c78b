import { type Document, parseDocument } from "../markdown/document.ts";
import { type ProseLine, proseLines } from "../markdown/prose.ts";
import { type Finding, tooComplexFinding } from "../tickets/check.ts";
import type { LabelNames, LabelRole } from "../tickets/labels.ts";
import type { Edit } from "./body.ts";
import { readFrontMatter, type Value, type YamlParser } from "./front-matter.ts";
import { fieldOf, titleOf } from "./header.ts";
import { otherRepoFindings } from "./repository.ts";
import { fileStatusOf } from "./status.ts";

/** A file of a plan, as it was found. */
export interface SourceFile {
  readonly path: string;
  /** Left out if the file could not be read. */
  readonly text?: string;
  /** Whether it lies in a `done/` folder. */
  readonly done?: boolean;
  /** Why it cannot be taken as it is. */
  readonly fault?: Pick<Finding, "detail" | "fix">;
}

/** All that one file says without the others. */
export interface Draft {
  readonly path: string;
  readonly title: string;
  readonly finished: boolean;
  readonly label: LabelRole;
  /** With LF line ends and blank lines for front matter. Undefined if a finding says why. */
  readonly doc: Document | undefined;
  readonly lines: readonly ProseLine[];
  /** They take the title and the Status out of the body. */
  readonly edits: readonly Edit[];
  /** The blockers in its front matter. */
  readonly blockers: readonly Value[];
  /** The Markdown files that it names as its Parent, as written. */
  readonly parents: readonly string[];
  readonly findings: readonly Finding[];
  /** They count for a Ticket only, because a Spec gets no label. */
  readonly statusFindings: readonly Finding[];
}

/** Where a plan is to be published. */
export interface PlanTarget {
  /** `OWNER/REPO`. Issues of this repository are given in this spelling, and others in lower case. */
  readonly repo?: string | undefined;
  readonly labels?: LabelNames | undefined;
}

const MARKDOWN_PATH = /(?<![^\s`(<["'*])[^\s`()<>[\]"'*]+\.md\b/gi;
/** A no-break space after a heading's marks, as a Mac types it, would hide the title or a section. */
const HEADING_GAP = /(?<=^#{1,6})\u00A0/gm;

/** Parses a file, once. */
export function draftOf(
  { path, text, done = false, fault }: SourceFile,
  parseYaml: YamlParser,
  { repo = "", labels }: PlanTarget = {},
): Draft {
  const front = readFrontMatter((text ?? "").replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"), parseYaml);
  const findings = [
    ...(fault ? [{ reason: "unreadable", line: 1, ...fault }] : []),
    ...front.findings,
    ...otherRepoFindings(front.repo, repo),
  ];
  let doc: Document | undefined;
  try {
    doc = text === undefined ? undefined : parseDocument(front.markdown.replace(HEADING_GAP, " "));
  } catch (error) {
    findings.push(tooComplexFinding(error));
  }
  const lines = doc ? proseLines(doc) : [];
  const field = (name: string) => doc && fieldOf(name, doc, lines);
  const title = titleOf(path, front.title[0]?.text, doc);
  const status = field("status");
  const kinds = [
    ...front.kind.map((kind) => kind.text),
    ...["type", "(?:labels?|triage)"].flatMap((name) => field(name)?.text.split(",") ?? []),
  ];
  const fileStatus = fileStatusOf(front.status.find(({ text }) => text !== "") ?? status, kinds, labels);
  const parent = front.parent[0]?.text || (field("parent(?: prd| spec)?")?.text ?? "");
  return {
    path,
    title: title.text,
    finished: done || fileStatus.finished,
    label: fileStatus.label,
    doc,
    lines,
    edits: [...title.edits, ...(status?.edits ?? [])],
    blockers: front.blockers,
    parents: [...new Set(parent.match(MARKDOWN_PATH))],
    findings,
    statusFindings: fileStatus.findings,
  };
}

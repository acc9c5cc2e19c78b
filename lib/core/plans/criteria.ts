import { type Criterion, criteriaIn } from "../markdown/criteria.ts";
import { areOnlyReferences } from "../markdown/epic.ts";
import { mentionsIn } from "../markdown/mentions.ts";
import { type Finding, noCriteriaFindings } from "../tickets/check.ts";
import type { Draft } from "./draft.ts";
import { isTicketName } from "./file-names.ts";
import { linksIn } from "./links.ts";
import { allTickedFinding } from "./ticked.ts";

/** A file's criteria, and why it has none if that is so. */
export interface FileCriteria {
  readonly criteria: readonly Pick<Criterion, "text" | "line">[];
  readonly findings: readonly Finding[];
}

const MARKDOWN_NAME = /[^\s`()[\]*,]+\.md\b/gi;

/** @param blockerLines The lines of the boxes that name blockers, which are no criteria. */
export function criteriaOf({ doc, lines }: Draft, blockerLines: ReadonlySet<number>): FileCriteria {
  if (doc === undefined) return { criteria: [], findings: [] };
  const boxes = criteriaIn(doc).filter(({ line }) => !blockerLines.has(line));
  const none = (findings: Finding[]) => ({ criteria: [], findings });
  const [first] = boxes;
  if (first === undefined || areOnlyReferences(boxes)) {
    const allTicked = allTickedFinding(lines, blockerLines);
    return none(allTicked ? [allTicked] : noCriteriaFindings(doc));
  }
  if (areOnlyReferences(boxes, filesAndIssuesIn)) {
    return none([
      {
        reason: "no-criteria",
        line: first.line,
        detail: "its boxes only name other files",
        fix: "If it describes the whole plan, rename it spec.md. If not, add a criterion of its own.",
      },
    ]);
  }
  return { criteria: boxes.map(({ text, line }) => ({ text, line })), findings: [] };
}

/** A document that is no Ticket counts only as the whole box: "[README](README.md): names the flag" is work. */
function filesAndIssuesIn(text: string): { index: number; end: number }[] {
  const links = linksIn(text).filter(
    ({ index, end, target }) =>
      isTicketName(target) || (/\.md$/i.test(target) && end - index === text.length),
  );
  const names = [...text.matchAll(MARKDOWN_NAME)]
    .filter(([name]) => isTicketName(name))
    .map(({ 0: name, index }) => ({ index, end: index + name.length }));
  const outsideLinks = [...names, ...mentionsIn(text)].filter(
    ({ index }) => !links.some((link) => link.index <= index && index < link.end),
  );
  return [...links, ...outsideLinks].sort((a, b) => a.index - b.index);
}

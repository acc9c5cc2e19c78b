import { describeCycle, walk } from "../graph.ts";
import { type Finding, notesOn } from "../tickets/check.ts";
import { type Blockers, blockersOf } from "./blockers.ts";
import { bodyOf, type Edit } from "./body.ts";
import { catalogOf } from "./catalog.ts";
import { criteriaOf } from "./criteria.ts";
import { crossReferences } from "./cross-references.ts";
import { type Draft, draftOf, type PlanTarget, type SourceFile } from "./draft.ts";
import { nameOf, numberOf } from "./file-names.ts";
import type { YamlParser } from "./front-matter.ts";
import { overLimit, tooLong } from "./limits.ts";
import type { Plan, PlanFile, PlanTicket } from "./plan.ts";

/** A Ticket's path, and the files that it names as its Parent. */
export type Child = Pick<Draft, "path" | "parents">;

/** What {@link readPlan} reads. */
export interface PlanSource extends PlanTarget {
  readonly tickets: readonly SourceFile[];
  /** Gives the Spec, if there is one. It is asked once the Tickets are parsed, because they may name it. */
  readonly findSpec?: (tickets: readonly Child[]) => SourceFile | undefined;
  readonly parseYaml: YamlParser;
}

/** Reads the files of a plan. Faults are findings on their files, never errors. */
export function readPlan({ tickets: files, findSpec, parseYaml, repo = "", labels }: PlanSource): Plan {
  const parse = (file: SourceFile) => draftOf(file, parseYaml, { repo, labels });
  const drafts = files.map(parse).sort(inOrder);
  const specFile = findSpec?.(drafts);
  const catalog = catalogOf(drafts);
  const read = drafts.map((draft) => ({ draft, blockers: blockersOf(draft, catalog) }));
  const open = new Map(read.filter(({ draft }) => !draft.finished).map((it) => [it.draft.path, it.blockers]));
  const cycles = cycleFindings(open);

  function fileOf(draft: Draft, edits: readonly Edit[], more: readonly Finding[]): PlanFile {
    const { path, title, doc } = draft;
    const source = doc?.source ?? "";
    const mentions = doc ? crossReferences(doc, catalog, specFile?.path) : [];
    const body = bodyOf(source, [...draft.edits, ...edits, ...mentions]);
    const unlinkedBody = bodyOf(source, [...draft.edits, ...mentions]);
    const findings = [...draft.findings, ...more, ...tooLong(title, body)].sort((a, b) => a.line - b.line);
    return { path, title, body, unlinkedBody, findings };
  }

  const tickets = read.map(({ draft, blockers }): PlanTicket => {
    const { path, doc, finished, label } = draft;
    const { criteria, findings: whyNoCriteria } = criteriaOf(draft, blockers.boxes);
    const links =
      [...blockers.files.keys()].filter((blocker) => open.has(blocker)).length + blockers.issues.size;
    const file = fileOf(draft, blockers.edits, [
      ...(label === "ready-for-agent" ? whyNoCriteria : []),
      ...draft.statusFindings,
      ...blockers.findings,
      ...(cycles.get(path) ?? []),
      ...overLimit("blockers", links),
    ]);
    return {
      ...file,
      findings: finished ? [] : file.findings,
      number: numberOf(path) ?? 0,
      finished,
      label,
      criteria,
      ...(doc && !finished && criteria.length > 0 && notesOn(doc)),
      blockers: [...blockers.files.keys()],
      issues: [...blockers.issues].map((issue) =>
        issue.startsWith(`${repo.toLowerCase()}#`) ? repo + issue.slice(repo.length) : issue,
      ),
    };
  });
  if (specFile === undefined) return { tickets };
  return { spec: fileOf(parse(specFile), [], overLimit("tickets", open.size)), tickets };
}

function inOrder(a: Draft, b: Draft): number {
  return (numberOf(a.path) ?? 0) - (numberOf(b.path) ?? 0) || (a.path < b.path ? -1 : 1);
}

/** One finding for each cycle, on its first file. */
function cycleFindings(open: ReadonlyMap<string, Blockers>): Map<string, Finding[]> {
  const { cycles } = walk(new Map([...open].map(([path, { files }]) => [path, [...files.keys()]])));
  return new Map(
    cycles.map((cycle) => {
      const [first = "", next = first] = cycle;
      const finding = {
        reason: "cycle",
        line: open.get(first)?.files.get(next) ?? 1,
        detail: `each waits for the next: ${describeCycle(cycle.map(nameOf))}`,
        fix: "Remove one of these blockers.",
      };
      return [first, [finding]];
    }),
  );
}

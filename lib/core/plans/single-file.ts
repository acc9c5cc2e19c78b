import { checkTicket, type TicketCheck } from "../tickets/check.ts";
import { blockersOf } from "./blockers.ts";
import { catalogOf } from "./catalog.ts";
import { criteriaOf } from "./criteria.ts";
import { draftOf, type PlanTarget } from "./draft.ts";
import type { YamlParser } from "./front-matter.ts";

/**
 * Checks one file, which may be an issue's text or a part of a plan. It is read as an issue, but if a plan
 * would find no criterion in it, it gets the plan's answer.
 */
export function checkFile(
  file: { readonly path: string; readonly text: string },
  parseYaml: YamlParser,
  destination: PlanTarget,
): TicketCheck & { readonly role?: "finished" } {
  const check = checkTicket(file.text, destination.repo);
  const draft = draftOf(file, parseYaml, destination);
  const { criteria, findings } = criteriaOf(draft, blockersOf(draft, catalogOf([])).boxes);
  if (criteria.length > 0 || draft.doc === undefined) return check;
  return draft.finished
    ? { ...check, criteria, findings: [], role: "finished" }
    : { ...check, criteria, findings };
}

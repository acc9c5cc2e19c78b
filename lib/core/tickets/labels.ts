import { FleetgateError } from "../errors.ts";
import { hasName, sameName } from "../names.ts";
import { listOf } from "../words.ts";

/** The pipeline's labels, of which an issue carries one at a time. */
export const LABELS = {
  "needs-triage": { color: "d4c5f9", description: "A maintainer has yet to look at this" },
  "needs-info": { color: "fbca04", description: "Waiting for an answer from the reporter" },
  "ready-for-agent": { color: "0e8a16", description: "Specified well enough for an agent to take" },
  "in-progress": { color: "1d76db", description: "Claimed by an agent" },
  "ready-for-human": { color: "d93f0b", description: "Needs a person" },
  wontfix: { color: "ffffff", description: "Will not be worked on" },
} as const;

/** A label's default name, which stands for its part in the pipeline. */
export type LabelRole = keyof typeof LABELS;

/** What each label is called in one repository. */
export type LabelNames = Readonly<Record<LabelRole, string>>;

/** Every {@link LabelRole}. */
export const LABEL_ROLES = Object.keys(LABELS) as LabelRole[];

/** The pipeline's labels among `carried`, other than the one for `role`. */
export function stagesBeside(role: LabelRole, carried: readonly string[], labels: LabelNames): string[] {
  const stages = Object.values(labels);
  return carried.filter((name) => hasName(stages, name) && !sameName(name, labels[role]));
}

/** What to do about a missing label: in general, where the fleet may only read, and in a repository that is a fork. */
export const LABEL_FIXES = {
  own: 'Run "fleetgate init".',
  upstream:
    'Name the label that its maintainers put on work for others, as in "labels": { "ready-for-agent": "help wanted" }.',
  fork: 'It is a fork. If the Tickets are upstream, name that repository with --repo. Otherwise run "fleetgate init".',
} as const;

/** The refusal of a repository that lacks some of them. */
export function missingLabels(
  repo: string,
  names: readonly string[],
  fix: string = LABEL_FIXES.own,
): FleetgateError {
  return new FleetgateError(
    "missing-label",
    `${repo} lacks the ${names.length === 1 ? "label" : "labels"} ${listOf(names)}`,
    fix,
  );
}

import type { Check, Checks } from "../../core/claims/mergeability.ts";
import { nodesOf, PAGE, PAGE_INFO, type Page } from "./paging.ts";

/** Selects a run of a check, or a commit status. */
export const RUN = `
  ... on CheckRun { name status conclusion startedAt checkSuite { id app { slug } workflowRun { event workflow { name } } } }
  ... on StatusContext { name: context state startedAt: createdAt }`;

/** Selects a commit's checks. The list is selected apart, since a token that may not read it would lose the summary too. */
export const CHECKS = `rollup: statusCheckRollup { state }
  listed: statusCheckRollup { contexts(first: ${PAGE}) { ${PAGE_INFO} nodes { ${RUN} } } }`;

/** The answer to {@link RUN}. */
export interface RunNode {
  name: string;
  startedAt: string | null;
  /** Of a commit status. */
  state?: string;
  conclusion?: string | null;
  checkSuite?: {
    id: string;
    app: { slug: string } | null;
    /** Null for another App's check, and for a token without Actions: read. */
    workflowRun: { event: string; workflow: { name: string } } | null;
  };
}

/** The answer to {@link CHECKS}. */
export interface ChecksNode {
  rollup?: { state: string } | null;
  listed?: { contexts: Page<RunNode> } | null;
}

const STATES: Readonly<Record<string, Check["state"]>> = {
  SUCCESS: "success",
  NEUTRAL: "success",
  SKIPPED: "success",
  FAILURE: "failure",
  ERROR: "failure",
  TIMED_OUT: "failure",
  STARTUP_FAILURE: "failure",
  CANCELLED: "cancelled",
  STALE: "cancelled",
};

// One that has not started yet is the latest.
const startOf = ({ startedAt }: RunNode) => (startedAt ? Date.parse(startedAt) : Number.MAX_SAFE_INTEGER);

/** Sorts runs, oldest first. */
export const byStart = (a: RunNode, b: RunNode): number => startOf(a) - startOf(b);

/** A run, in the project's words. */
export function checkOf({ name, state, conclusion, checkSuite }: RunNode): Check {
  const source = checkSuite?.workflowRun?.workflow.name ?? checkSuite?.app?.slug;
  // Where the workflow is withheld, only the suite tells one workflow's job from another's of the same name.
  const trigger = checkSuite?.workflowRun?.event ?? checkSuite?.id;
  return { name, source, trigger, state: STATES[state ?? conclusion ?? ""] ?? "pending" };
}

/** A commit's checks, in the project's words. */
export function checksOf({ rollup, listed }: ChecksNode): Checks {
  if (!rollup) return { rollup: "none", runs: [] };
  const state = STATES[rollup.state] ?? "pending";
  const page = listed?.contexts;
  const whole = page && !page.pageInfo.hasNextPage && !page.nodes.includes(null);
  return {
    rollup: state === "cancelled" ? "failure" : state,
    runs: whole ? nodesOf(page).sort(byStart).map(checkOf) : undefined,
  };
}

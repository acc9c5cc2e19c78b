import { hasName } from "../names.ts";
import type { Check, Checks, Mergeability } from "./mergeability.ts";

/** What a pull request's checks come to. `names` are those that failed or are missing, where they are known. */
export interface CheckResult {
  readonly state: "none" | "pending" | "success" | "failure" | "red-base";
  readonly names: readonly string[];
}

const checkKey = ({ source, name }: Check) => JSON.stringify([source, name]);

/** The runs that count for each check: the latest for each trigger, but a cancelled one only if there is no other. */
export function latestRuns<Run extends Check>(runs: readonly Run[]): Run[] {
  const uncancelled = new Set(runs.filter(({ state }) => state !== "cancelled").map(checkKey));
  const latest = new Map<string, Run>();
  for (const run of runs) {
    if (run.state === "cancelled" && uncancelled.has(checkKey(run))) continue;
    latest.set(JSON.stringify([checkKey(run), run.trigger]), run);
  }
  return [...latest.values()];
}

/** Whether a run counts against its commit. */
export const isRed = ({ state }: Check): boolean => state === "failure" || state === "cancelled";

const namesOf = (runs: readonly Check[]) => [...new Set(runs.map(({ name }) => name))];

/** Whether all that failed here fails on the base too. */
function isRedOnBase(names: readonly string[], { rollup, runs }: Checks): boolean {
  if (!runs || names.length === 0) return rollup === "failure";
  const red = namesOf(latestRuns(runs).filter(isRed));
  return names.every((name) => red.includes(name));
}

/**
 * Judges a pull request's checks. A failure stands only once the rest have finished, so that one round sees it all.
 *
 * @param required The names of checks that must pass, and so must first appear.
 */
export function judgeChecks(
  { checks, baseChecks, merge }: Mergeability,
  required: readonly string[],
): CheckResult {
  const runs = checks.runs && latestRuns(checks.runs);
  const red = namesOf(runs?.filter(isRed) ?? []);
  // One check may run twice at once, as for a push and for its pull request, and either run may yet fail.
  const pending = checks.runs?.length
    ? checks.runs.some(({ state }) => state === "pending")
    : checks.rollup === "pending";
  const failed = runs?.length ? red.length > 0 : checks.rollup === "failure";
  // GitHub calls a pull request clean only if its checks passed, so what is red in it is a cancelled duplicate.
  const isDuplicate = merge === "clean" && !required.some((name) => hasName(red, name));

  if (pending || (failed && merge === "unknown")) return { state: "pending", names: [] };
  if (failed && !isDuplicate)
    return { state: isRedOnBase(red, baseChecks) ? "red-base" : "failure", names: red };
  const passed = (runs ?? latestRuns(checks.visible?.runs ?? [])).filter(({ state }) => state === "success");
  const missing = required.filter((name) => !hasName(namesOf(passed), name));
  if (missing.length > 0) return { state: "pending", names: missing };
  return { state: checks.rollup === "none" ? "none" : "success", names: [] };
}

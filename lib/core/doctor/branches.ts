// What a repository's rules mean for pushing and landing.
import { count, listOf } from "../words.ts";
import { failed, passed, unknown, type Verdict, warning } from "./check.ts";

/** One rule of a ruleset, as REST shows it. */
export interface BranchRule {
  readonly type: string;
  readonly parameters?: {
    readonly allowed_merge_methods?: readonly string[];
    readonly required_approving_review_count?: number;
    readonly require_code_owner_review?: boolean;
    readonly required_status_checks?: readonly { readonly context: string }[];
  };
}

/** A branch as REST shows it. `protection` is the classic kind, which is no ruleset. */
export interface BranchFacts {
  readonly name: string;
  readonly protection?: { readonly enabled?: boolean };
}

/** What a rule of the base asks for that no Run supplies, by its type. */
const OBSTACLES: Readonly<Record<string, string>> = {
  update: "the right to bypass its rules",
  required_signatures: "signed commits",
  required_deployments: "a deployment",
};

/** The rules that keep an agent from pushing to its branch. */
const AGAINST_PUSHES = [
  "creation",
  "update",
  "pull_request",
  "required_status_checks",
  "required_signatures",
];

const has = (rules: readonly BranchRule[], wanted: string) => rules.some(({ type }) => type === wanted);

function obstaclesOf({ type, parameters = {} }: BranchRule): string[] {
  const { required_approving_review_count: approvals, require_code_owner_review: owner } = parameters;
  return [
    OBSTACLES[type],
    approvals && count(approvals, "approval"),
    owner && "a code owner's review",
  ].filter((obstacle) => typeof obstacle === "string");
}

/** Whether the way that landing would merge is allowed. `offered` is the repository's methods, best first. */
export function judgeMergeMethod(
  configured: string | undefined,
  offered: readonly string[],
  rules: readonly BranchRule[],
): Verdict {
  if (has(rules, "merge_queue")) return passed("The merge queue chooses");
  const allowed = offered.filter(
    (method) =>
      !(method === "merge" && has(rules, "required_linear_history")) &&
      rules.every(({ parameters }) => parameters?.allowed_merge_methods?.includes(method) ?? true),
  );
  const method = configured ?? offered[0];
  if (allowed.length === 0)
    return failed("No method of merging is allowed", "Allow one in both the settings and the rulesets.");
  return allowed.includes(method as string)
    ? passed(`Landing uses ${method}`)
    : failed(
        `Landing would use ${method}, which is not allowed`,
        `Set "run.mergeMethod" to "${allowed[0]}" in fleetgate.json.`,
      );
}

/** Whether the fleet can land on its base unaided. */
export function judgeBaseRules({ name, protection }: BranchFacts, rules: readonly BranchRule[]): Verdict {
  const obstacles = [...new Set(rules.flatMap(obstaclesOf))];
  if (obstacles.length > 0) {
    return warning(
      `Landing on ${name} needs ${listOf(obstacles)}`,
      'Pull requests wait until they have that. To land unattended, relax the ruleset or set "run.base" to another branch.',
    );
  }
  if (protection?.enabled) {
    return unknown(
      `${name} has classic protection, whose rules only an admin can read`,
      "See in its settings whether it needs approvals, or limits who may push.",
    );
  }
  const checks = rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
  const names = [...new Set(checks.map(({ context }) => context))];
  return passed(
    names.length > 0
      ? `Landing on ${name} waits for ${listOf(names)}`
      : `No rule holds up landing on ${name}`,
  );
}

/** Whether agents can push to branches such as `branch`. */
export function judgeWorkRules(branch: string, rules: readonly BranchRule[]): Verdict {
  const against = AGAINST_PUSHES.filter((type) => has(rules, type));
  return against.length === 0
    ? passed(`No ruleset refuses a push to ${branch}`)
    : warning(
        `A ruleset may refuse a push to ${branch}: ${listOf(against)}`,
        "Exclude the fleet's branches from it, or let the fleet's account bypass it.",
      );
}

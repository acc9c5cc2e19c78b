import { webUrl } from "./present.ts";
import type { Checks, PullRequest, Repo } from "./records.ts";
import type { Check, CheckAnnotation, CheckState } from "./review-records.ts";
import { register, type World } from "./world.ts";

const ACTIONS = "github-actions";

/** The name under which `pull.checks` is shown. */
const OVERALL_CHECK = "ci";

/** What a check reports besides its state. */
export interface CheckOptions {
  log?: string;
  annotations?: readonly (Partial<CheckAnnotation> & { message: string })[];
  description?: string;
  /** The default is `CI`. */
  workflow?: string;
  /** What started the workflow. The default is `pull_request`. */
  event?: string;
  /** The default is `github-actions`. Another App's check has no workflow and no log. */
  app?: string;
  /** Makes a commit status instead of a check run. */
  status?: boolean;
  /** Adds a second run of the check instead of changing the first. */
  duplicate?: boolean;
}

/** Reports a check on a commit. */
export function setCheck(
  world: World,
  repo: Repo,
  { sha, name, state }: Pick<Check, "sha" | "name" | "state">,
  options: CheckOptions,
): Check {
  const {
    workflow = "CI",
    event = "pull_request",
    app = ACTIONS,
    status = false,
    duplicate = false,
  } = options;
  const now = world.clock.now();
  const others = repo.commitChecks.get(sha) ?? [];
  const result = {
    state,
    completedAt: state === "pending" ? null : now,
    description: options.description ?? null,
    log: options.log ?? "",
    annotations: (options.annotations ?? []).map((annotation) => ({
      level: "failure" as const,
      title: "",
      path: ".github",
      line: 1,
      ...annotation,
    })),
  };
  const isJob = app === ACTIONS && !status;
  const siblings = duplicate
    ? []
    : others.filter(({ run }) => (isJob ? run?.workflow === workflow && run.event === event : !run));
  const earlier = siblings.findLast((other) => other.name === name);
  if (earlier) return Object.assign(earlier, result);
  const run = isJob ? (siblings.at(-1)?.run ?? { id: ++world.lastId, workflow, event }) : null;
  const type = status ? "StatusContext" : "CheckRun";
  const check = register<Check>(world, { type, repo, sha, name, app, run, startedAt: now, ...result });
  repo.commitChecks.set(sha, [...others, check]);
  return check;
}

/** The checks on a pull request's head, with `pull.checks` as one more. */
export function checksOf(pull: PullRequest): Check[] {
  const { id, repo, headSha: sha, checks: state, pushedAt } = pull;
  const named = repo.commitChecks.get(sha) ?? [];
  if (state === "none") return named;
  const blank = { run: null, completedAt: null, description: null, annotations: [], log: "" };
  const names = { name: OVERALL_CHECK, app: OVERALL_CHECK };
  return [{ type: "StatusContext", id, repo, sha, state, startedAt: pushedAt, ...names, ...blank }, ...named];
}

/** The last run of each check, which is all that the merge state counts. */
export function lastRuns(checks: readonly Check[]): Check[] {
  return [
    ...new Map(
      checks.map((check) => [`${check.run?.workflow}/${check.run?.event}/${check.name}`, check]),
    ).values(),
  ];
}

/** How checks stand together. A cancelled one is a failure, and a skipped one a success. */
export function rollUp(checks: readonly Check[]): Checks {
  const some = (...states: CheckState[]) => checks.some(({ state }) => states.includes(state));
  if (some("failure", "cancelled")) return "failure";
  if (some("pending")) return "pending";
  return checks.length > 0 ? "success" : "none";
}

/** Where a browser would find a check. */
export function checkUrl({ id, repo, run, app }: Check): string {
  return run ? `${webUrl(repo)}/actions/runs/${run.id}/job/${id}` : `https://${app}.example/builds/${id}`;
}

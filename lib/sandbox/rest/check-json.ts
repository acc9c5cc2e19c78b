// The checks that are jobs of GitHub Actions, as the routes about runs show them.
import { checkUrl } from "../model/checks.ts";
import { isoTime, webUrl } from "../model/present.ts";
import type { Repo } from "../model/records.ts";
import type { Check, CheckAnnotation, CheckState } from "../model/review-records.ts";
import { repoUrl } from "./json.ts";
import type { RestRequest } from "./route.ts";

/** The jobs of one run. */
export type Jobs = readonly [Check, ...Check[]];

/** The runs on one commit, or on any, newest first. */
export function checkRuns({ commitChecks }: Repo, sha?: string): Jobs[] {
  const runs = new Map<number, Jobs>();
  for (const check of sha ? (commitChecks.get(sha) ?? []) : [...commitChecks.values()].flat()) {
    if (!check.run) continue;
    const earlier = runs.get(check.run.id);
    runs.set(check.run.id, earlier ? [...earlier, check] : [check]);
  }
  return [...runs.values()].reverse();
}

/** A run of checks as REST shows it. It has no conclusion until its last job has ended. */
export function checkRunJson(_request: RestRequest, jobs: Jobs): object {
  const [{ repo, run, sha, startedAt }] = jobs;
  const worst = (["pending", "failure", "cancelled"] as const).find((state) =>
    jobs.some((job) => job.state === state),
  );
  return {
    id: run?.id,
    name: run?.workflow,
    head_sha: sha,
    event: run?.event,
    ...progress(worst ?? "success"),
    created_at: isoTime(startedAt),
    html_url: `${webUrl(repo)}/actions/runs/${run?.id}`,
  };
}

/** A check as REST shows a job. */
export function checkJobJson(request: RestRequest, check: Check): object {
  return {
    id: check.id,
    run_id: check.run?.id,
    name: check.name,
    workflow_name: check.run?.workflow,
    head_sha: check.sha,
    ...progress(check.state),
    started_at: isoTime(check.startedAt),
    completed_at: isoTime(check.completedAt),
    html_url: checkUrl(check),
    check_run_url: `${repoUrl(request, check.repo)}/check-runs/${check.id}`,
    steps: [{ number: 1, name: "Run", ...progress(check.state) }],
  };
}

/** A check's annotation as REST shows it. */
export function checkAnnotationJson(
  _request: RestRequest,
  { level, line, ...texts }: CheckAnnotation,
): object {
  return { ...texts, annotation_level: level, start_line: line, end_line: line };
}

function progress(state: CheckState): object {
  return state === "pending"
    ? { status: "in_progress", conclusion: null }
    : { status: "completed", conclusion: state };
}

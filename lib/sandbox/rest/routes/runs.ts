import type { Workflow, WorkflowRun } from "../../actions/records.ts";
import { dispatch } from "../../actions/workflows.ts";
import type { Repo } from "../../model/records.ts";
import type { Check } from "../../model/review-records.ts";
import { inaccessible, Refusal } from "../../model/writes/rules.ts";
import type { Reply } from "../../transport/exchange.ts";
import { logUrl } from "../../transport/log-host.ts";
import { object, optional, required, text } from "../body.ts";
import { checkAnnotationJson, checkJobJson, checkRunJson, checkRuns } from "../check-json.ts";
import { notFound, paged, type RestRequest, type Routes, repoOf } from "../route.ts";
import { annotationJson, jobJson, RUN_EVENT, runJson } from "../run-json.ts";

/** Routes about repository dispatches, the runs they start, and the runs of checks. */
export const runRoutes: Routes = {
  "POST /repos/{owner}/{repo}/dispatches": (request) => {
    const repo = repoOf(request);
    dispatch(
      request,
      repo,
      required(request, "event_type", text),
      optional(request, "client_payload", object) ?? {},
    );
    return { status: 204 };
  },

  "GET /repos/{owner}/{repo}/actions/workflows/{file}": (request) => {
    const { id, name, path } = workflowOf(request);
    return { status: 200, body: { id, name, path, state: "active" } };
  },

  "GET /repos/{owner}/{repo}/actions/workflows/{file}/runs": (request) =>
    listRuns(request, workflowOf(request)),

  "GET /repos/{owner}/{repo}/actions/runs": (request) => {
    const repo = readable(request, "actions");
    const sha = request.url.searchParams.get("head_sha");
    return sha ? counted(request, "workflow_runs", checkRuns(repo, sha), checkRunJson) : listRuns(request);
  },

  "GET /repos/{owner}/{repo}/actions/runs/{id}": (request) => ({
    status: 200,
    body: runJson(request, runOf(request, "id")),
  }),

  "GET /repos/{owner}/{repo}/actions/runs/{id}/jobs": (request) => {
    const jobs = checkRuns(readable(request, "actions")).find(
      ([{ run }]) => run?.id === Number(request.params.id),
    );
    if (jobs) return counted(request, "jobs", jobs, checkJobJson);
    const run = runOf(request, "id");
    const neverStarted = run.status === "completed" && run.startedAt === null;
    return counted(request, "jobs", neverStarted ? [] : [run], jobJson);
  },

  "GET /repos/{owner}/{repo}/actions/jobs/{id}/logs": (request) => {
    const check = checkOf(request, readable(request, "actions", "logs"));
    if (!check?.run || check.state === "pending") notFound();
    return { status: 302, headers: { location: logUrl(request.world, request.url, check) } };
  },

  "GET /repos/{owner}/{repo}/check-runs/{id}/annotations": (request) => {
    const check = checkOf(request, readable(request, "contexts"));
    return check
      ? paged(request, check.annotations, checkAnnotationJson)
      : paged(request, runOf(request, "jobId").annotations, annotationJson);
  },
};

/** The repository in the path, or a 403 if tokens may not read one of `parts`. */
function readable(request: RestRequest, ...parts: Repo["unreadable"]): Repo {
  const repo = repoOf(request);
  if (parts.some((part) => repo.unreadable.includes(part))) throw inaccessible(request);
  return repo;
}

function checkOf({ params }: RestRequest, { commitChecks }: Repo): Check | undefined {
  return [...commitChecks.values()].flat().find(({ id }) => id === Number(params.id));
}

function workflowOf(request: RestRequest): Workflow {
  return readable(request, "actions").workflows.get(request.params.file ?? "") ?? notFound();
}

function runOf(request: RestRequest, key: "id" | "jobId"): WorkflowRun {
  const repo = readable(request, key === "id" ? "actions" : "contexts");
  return repo.runs.find((run) => run[key] === Number(request.params.id)) ?? notFound();
}

function listRuns(request: RestRequest, workflow?: Workflow): Reply {
  const { world, url } = request;
  const event = url.searchParams.get("event") ?? RUN_EVENT;
  const since = createdSince(url.searchParams.get("created"));
  const asOf = world.clock.now() - world.listingLagMs;
  const runs = repoOf(request).runs.filter(
    (run) =>
      event === RUN_EVENT &&
      (!workflow || run.workflow.id === workflow.id) &&
      run.createdAt >= since &&
      run.createdAt <= asOf,
  );
  return counted(request, "workflow_runs", runs.reverse(), runJson);
}

// Any other range is refused, since ignoring it would pass for an answer.
function createdSince(range: string | null): number {
  if (range === null) return Number.NEGATIVE_INFINITY;
  const since = range.startsWith(">=") ? Date.parse(range.slice(2)) : Number.NaN;
  if (Number.isNaN(since)) throw new Refusal(422, `The sandbox does not model created=${range}`);
  return since;
}

function counted<T>(
  request: RestRequest,
  key: string,
  runs: readonly T[],
  show: (request: RestRequest, entry: T) => object,
): Reply {
  const page = paged(request, runs, show);
  return { ...page, body: { total_count: runs.length, [key]: page.body } };
}

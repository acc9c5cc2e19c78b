import type { Annotation, WorkflowRun } from "../actions/records.ts";
import { isoTime, webUrl } from "../model/present.ts";
import { repoUrl, userJson } from "./json.ts";
import { type RestRequest, repoOf } from "./route.ts";

/** The only event that starts a run in the sandbox. */
export const RUN_EVENT = "repository_dispatch";

/** A workflow run as REST shows it. */
export function runJson(request: RestRequest, run: WorkflowRun): object {
  return {
    id: run.id,
    name: run.workflow.name,
    display_title: run.displayTitle,
    status: run.status,
    conclusion: run.conclusion,
    created_at: isoTime(run.createdAt),
    // As on GitHub, this does not tell when the job began.
    run_started_at: isoTime(run.createdAt),
    html_url: `${webUrl(repoOf(request))}/actions/runs/${run.id}`,
    path: run.workflow.path,
    actor: userJson(request, run.event.sender.login),
    event: RUN_EVENT,
  };
}

/** A run's job as REST shows it. Only its steps tell that it has begun: `started_at` is set while it waits. */
export function jobJson(request: RestRequest, run: WorkflowRun): object {
  const progress = {
    status: run.status,
    conclusion: run.conclusion,
    started_at: isoTime(run.startedAt ?? run.createdAt),
    completed_at: isoTime(run.endedAt),
  };
  return {
    id: run.jobId,
    run_id: run.id,
    ...progress,
    check_run_url: `${repoUrl(request, repoOf(request))}/check-runs/${run.jobId}`,
    steps: run.startedAt === null ? [] : [{ number: 1, name: "Run", ...progress }],
  };
}

/** An annotation as REST shows it. */
export function annotationJson(_request: RestRequest, { level, title, message }: Annotation): object {
  return { annotation_level: level, title, message };
}

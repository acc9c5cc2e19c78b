import type { WorkflowRun } from "./records.ts";

/** What a run's expressions can read. */
export function contextsOf({ workflow, event }: Pick<WorkflowRun, "workflow" | "event">): object {
  const { token, secrets, vars } = workflow;
  return {
    github: { event, token, repository: event.repository.full_name },
    secrets: { ...secrets, GITHUB_TOKEN: token },
    vars,
  };
}

/** The environment of a run's last step. */
export function envOf(run: WorkflowRun): Record<string, string> {
  const contexts = contextsOf(run);
  return {
    ...Object.fromEntries(run.workflow.env.map(([name, value]) => [name, value(contexts)])),
    GITHUB_REPOSITORY: run.event.repository.full_name,
    GITHUB_RUN_ID: String(run.id),
  };
}

import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { Call } from "../../shell/context.ts";
import type { Platform, WorkflowRun } from "../../shell/ports/platform.ts";
import { isBeyondPermissions } from "./failures.ts";
import { PAGE } from "./paging.ts";
import { queryTime } from "./rest.ts";
import { everyPage } from "./rest-pages.ts";
import type { Transport } from "./transport.ts";

type ActionsReads = Pick<
  Platform,
  "hasWorkflow" | "runsSince" | "run" | "jobOf" | "annotationsOf" | "mayWrite"
>;
type RunJson = { id: number; display_title: string; status: string; created_at: string; html_url: string };
type JobJson = { status: string; started_at: string; check_run_url: string; steps?: unknown[] };

function runOf({ id, display_title, status, created_at, html_url }: RunJson): WorkflowRun {
  const under = status === "completed" ? "completed" : status === "in_progress" ? "running" : "waiting";
  return { id, title: display_title, status: under, createdAt: Date.parse(created_at), url: html_url };
}

/** By now the run has written, so a bare lack of permission would pass for "nothing was sent". */
function unreadableResults(error: unknown): never {
  if (!isFleetgateError(error, "no-permission")) throw error;
  const fix = isBeyondPermissions(error)
    ? error.fix
    : "Reading them takes Checks: read, which fine-grained personal tokens may not offer: use an App's token or a classic one.";
  throw new FleetgateError(
    "unconfirmed",
    `The Relay's run has ended, but its results cannot be read. ${error.message}`,
    `${fix} Sending the same requestId again repeats nothing.`,
    {},
    { cause: error },
  );
}

/** The Platform's reads for the Relay. */
export function actionsReads(transport: Transport): ActionsReads {
  const unlessAbsent = <T>(call: Call, path: string) =>
    transport.get<T>(call, path).catch((error) => {
      if (!isFleetgateError(error, "github-refused") || error.details.status !== 404) throw error;
    });

  return {
    hasWorkflow: async (call, repo, file) =>
      (await unlessAbsent<{ state: string }>(call, `/repos/${repo}/actions/workflows/${file}`))?.state ===
      "active",

    async runsSince(call, repo, file, since) {
      const created = encodeURIComponent(`>=${queryTime(since)}`);
      const path = `/repos/${repo}/actions/workflows/${file}/runs?event=repository_dispatch&created=${created}`;
      const runs = await everyPage<RunJson>(transport, call, path, { field: "workflow_runs" });
      return runs.map(runOf);
    },

    run: async (call, repo, id) => runOf(await transport.get(call, `/repos/${repo}/actions/runs/${id}`)),

    async jobOf(call, repo, id) {
      const [job] = (await transport.get<{ jobs: JobJson[] }>(call, `/repos/${repo}/actions/runs/${id}/jobs`))
        .jobs;
      // One that never reached a runner has no steps.
      if (!job || (job.status === "completed" && !job.steps?.length)) return undefined;
      return {
        startedAt: Date.parse(job.started_at) || transport.now(),
        checkRun: Number(job.check_run_url.replace(/.*\//, "")),
      };
    },

    async annotationsOf(call, repo, checkRun) {
      const all = await transport
        .get<{ title: string | null; message: string | null }[]>(
          call,
          `/repos/${repo}/check-runs/${checkRun}/annotations?per_page=${PAGE}`,
        )
        .catch(unreadableResults);
      return all.map(({ title, message }) => ({ title: title ?? "", message: message ?? "" }));
    },

    async mayWrite(call, repo, login) {
      const found = await unlessAbsent<{ permission: string }>(
        call,
        `/repos/${repo}/collaborators/${encodeURIComponent(login)}/permission`,
      );
      return found?.permission === "admin" || found?.permission === "write";
    },
  };
}

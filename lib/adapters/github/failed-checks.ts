import { isFleetgateError } from "../../core/errors.ts";
import type { Call } from "../../shell/context.ts";
import type { CheckRun, Platform } from "../../shell/ports/platform.ts";
import { byStart, checkOf, RUN, type RunNode } from "./check-runs.ts";
import type { GraphqlError } from "./failures.ts";
import { PAGE } from "./paging.ts";
import { listOfPull, type PullList } from "./pull-lists.ts";
import { everyPage } from "./rest-pages.ts";
import type { Transport } from "./transport.ts";

const CONTEXTS: PullList = {
  operation: "CheckRuns",
  within: "statusCheckRollup",
  field: "contexts",
  selection: `${RUN}
    ... on CheckRun { databaseId title summary url: detailsUrl }
    ... on StatusContext { summary: description url: targetUrl }`,
};

interface ContextNode extends RunNode {
  databaseId?: number;
  title?: string | null;
  summary: string | null;
  url: string | null;
}

interface RunJson {
  id: number;
  name: string;
  event: string;
}

interface JobJson {
  id: number;
  name: string;
  conclusion: string | null;
  html_url: string | null;
  check_run_url: string;
}

interface AnnotationJson {
  path: string;
  start_line: number;
  annotation_level: string | null;
  title: string | null;
  message: string | null;
}

const joined = (...parts: (string | null | undefined)[]) => parts.filter(Boolean).join(": ");

function checkRunOf(node: ContextNode): CheckRun {
  return {
    ...checkOf(node),
    url: node.url ?? undefined,
    summary: joined(node.title, node.summary),
    checkRun: node.databaseId,
    job: node.checkSuite?.app?.slug === "github-actions" ? node.databaseId : undefined,
  };
}

function checkRunOfJob(job: JobJson, run: RunJson): CheckRun {
  return {
    ...checkOf({ name: job.name, conclusion: job.conclusion?.toUpperCase(), startedAt: null }),
    source: run.name,
    trigger: run.event,
    url: job.html_url ?? undefined,
    checkRun: Number(job.check_run_url.replace(/.*\//, "")),
    job: job.id,
  };
}

/** The Platform's reads of why checks failed. */
export function checkReads(
  transport: Transport,
): Pick<Platform, "checkRuns" | "codeAnnotations" | "logTail"> {
  async function actionsJobs(call: Call, repo: string, sha: string): Promise<CheckRun[]> {
    const root = `/repos/${repo}/actions/runs`;
    const runs = await everyPage<RunJson>(transport, call, `${root}?head_sha=${sha}`, {
      field: "workflow_runs",
    });
    const jobs = runs
      .sort((a, b) => a.id - b.id)
      .map(async (run) => {
        const path = `${root}/${run.id}/jobs?filter=latest`;
        const own = await everyPage<JobJson>(transport, call, path, { field: "jobs" });
        return own.map((job) => checkRunOfJob(job, run));
      });
    return (await Promise.all(jobs)).flat();
  }

  return {
    async checkRuns(call, repo, { number, sha }) {
      let forbidden = false;
      const expected = ({ type, path }: GraphqlError) => {
        const isCheck = type === "FORBIDDEN" && Boolean(path?.includes("holder"));
        // A check whose workflow is withheld is still listed.
        forbidden ||= isCheck && !path?.includes("workflowRun");
        return isCheck;
      };
      const nodes = await listOfPull<ContextNode>(
        transport,
        call,
        { repo, number },
        { ...CONTEXTS, expected },
      );
      const runs = nodes.sort(byStart).map(checkRunOf);
      if (!forbidden) return { runs };
      // A fine-grained token cannot be given Checks, but it can be given Actions.
      try {
        return { runs: [...runs, ...(await actionsJobs(call, repo, sha))], hidden: "other-apps" };
      } catch (error) {
        if (!isFleetgateError(error, "no-permission")) throw error;
        return { runs, hidden: "all-apps" };
      }
    },

    async codeAnnotations(call, repo, checkRun) {
      const path = `/repos/${repo}/check-runs/${checkRun}/annotations?per_page=${PAGE}`;
      return (await transport.get<AnnotationJson[]>(call, path)).map((annotation) => ({
        path: annotation.path,
        line: annotation.start_line,
        level: annotation.annotation_level ?? "notice",
        message: joined(annotation.title, annotation.message),
      }));
    },

    logTail: (call, repo, job, bytes) =>
      transport.tail(call, `/repos/${repo}/actions/jobs/${job}/logs`, bytes),
  };
}

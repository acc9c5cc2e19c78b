import { fullLogin } from "../../model/world.ts";
import { requirePush } from "../../model/writes/rules.ts";
import { object, optional, required, text } from "../body.ts";
import { type Routes, repoOf } from "../route.ts";

/** Routes that start or rerun a workflow by id. They accept any id, record the request and run nothing. */
export const actionRoutes: Routes = {
  "POST /repos/{owner}/{repo}/actions/workflows/{id}/dispatches": (request) => {
    const repo = repoOf(request);
    requirePush(request, repo);
    repo.workflowDispatches.push({
      workflow: request.params.id ?? "",
      ref: required(request, "ref", text),
      inputs: optional(request, "inputs", object) ?? {},
      by: fullLogin(request.viewer),
    });
    return { status: 204 };
  },

  "POST /repos/{owner}/{repo}/actions/runs/{id}/rerun-failed-jobs": (request) => {
    const repo = repoOf(request);
    requirePush(request, repo);
    repo.reruns.push({ runId: Number(request.params.id), by: fullLogin(request.viewer) });
    return { status: 201, body: {} };
  },
};

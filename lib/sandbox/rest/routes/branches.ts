import { tipOf } from "../../model/heads.ts";
import { NO_RULES } from "../../model/merge-state.ts";
import { inaccessible } from "../../model/writes/rules.ts";
import type { Reply } from "../../transport/exchange.ts";
import { notFound, paged, type RestRequest, type Routes, repoOf } from "../route.ts";

/** Routes about a branch and its rules, which are shown as a ruleset's. */
export const branchRoutes: Routes = {
  "GET /repos/{owner}/{repo}/branches/{branch*}": (request) => {
    const repo = repoOf(request);
    const { branch: name = "" } = request.params;
    if (repo.empty || (name !== repo.defaultBranch && !repo.history.tipOf(name))) notFound();
    return {
      status: 200,
      body: { name, commit: { sha: tipOf(repo, name) }, protection: { enabled: false } },
    };
  },

  "GET /repos/{owner}/{repo}/rules/branches/{branch*}": (request) => {
    const repo = repoOf(request);
    const { approvals, resolvedThreads, checks, upToDate, mergeQueue } =
      request.params.branch === repo.defaultBranch ? repo.rules : NO_RULES;
    const rules = [
      (approvals > 0 || resolvedThreads) && {
        type: "pull_request",
        parameters: {
          required_approving_review_count: approvals,
          required_review_thread_resolution: resolvedThreads,
        },
      },
      (checks.length > 0 || upToDate) && {
        type: "required_status_checks",
        parameters: {
          required_status_checks: checks.map((context) => ({ context })),
          strict_required_status_checks_policy: upToDate,
        },
      },
      mergeQueue && { type: "merge_queue" },
    ];
    return paged(request, rules.filter(Boolean), (_request, rule) => rule);
  },

  "GET /repos/{owner}/{repo}/commits/{ref}/check-runs": accessToChecks,
  "GET /repos/{owner}/{repo}/commits/{ref}/status": accessToChecks,
};

/** Only whether these may be read is modelled, so the reply lists nothing that could pass for an answer. */
function accessToChecks(request: RestRequest): Reply {
  if (repoOf(request).unreadable.includes("contexts")) throw inaccessible(request);
  return { status: 200, body: {} };
}

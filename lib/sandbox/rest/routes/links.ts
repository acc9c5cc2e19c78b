import { canSee } from "../../model/access.ts";
import type { Issue } from "../../model/records.ts";
import { linkBlocker, linkSubIssue, unlinkBlocker, unlinkSubIssue } from "../../model/writes/links.ts";
import type { Reply } from "../../transport/exchange.ts";
import { flag, integer, optional, required } from "../body.ts";
import { issueJson } from "../json.ts";
import { entityOf, issueOf, notFound, paged, type RestRequest, type Routes } from "../route.ts";

/** Routes about blockers and sub-issues. They name the other issue by id, never by number. */
export const linkRoutes: Routes = {
  "GET /repos/{owner}/{repo}/issues/{number}/dependencies/blocked_by": (request) =>
    listVisible(request, dependentOf(request).blockedBy),

  "POST /repos/{owner}/{repo}/issues/{number}/dependencies/blocked_by": (request) => {
    const issue = dependentOf(request);
    linkBlocker(request, issue, issueInBody(request, "issue_id"));
    return { status: 201, body: issueJson(request, issue) };
  },

  "DELETE /repos/{owner}/{repo}/issues/{number}/dependencies/blocked_by/{id}": (request) => {
    const issue = dependentOf(request);
    unlinkBlocker(request, issue, entityOf(request, "Issue", Number(request.params.id)));
    return { status: 200, body: issueJson(request, issue) };
  },

  "GET /repos/{owner}/{repo}/issues/{number}/sub_issues": (request) =>
    listVisible(request, issueOf(request).subIssues),

  "POST /repos/{owner}/{repo}/issues/{number}/sub_issues": (request) => {
    const parent = issueOf(request);
    const replace = optional(request, "replace_parent", flag) ?? false;
    linkSubIssue(request, parent, issueInBody(request, "sub_issue_id"), replace);
    return { status: 201, body: issueJson(request, parent) };
  },

  "DELETE /repos/{owner}/{repo}/issues/{number}/sub_issue": (request) => {
    const parent = issueOf(request);
    unlinkSubIssue(request, parent, issueInBody(request, "sub_issue_id"));
    return { status: 200, body: issueJson(request, parent) };
  },
};

function dependentOf(request: RestRequest): Issue {
  return request.dependencies ? issueOf(request) : notFound();
}

function issueInBody(request: RestRequest, field: string): Issue {
  return entityOf(request, "Issue", required(request, field, integer));
}

function listVisible(request: RestRequest, issues: readonly Issue[]): Reply {
  const visible = issues.filter((issue) => canSee(request.viewer, issue));
  return paged(request, visible, issueJson);
}

import * as v from "valibot";
import { itemOrder, listItems, sorted } from "../../model/listing.ts";
import { createIssue, type ItemFields, updateItem } from "../../model/writes/issues.ts";
import { Refusal } from "../../model/writes/rules.ts";
import { addAssignees, removeAssignees } from "../../model/writes/triage.ts";
import { optional, required, text, texts } from "../body.ts";
import { issueJson } from "../json.ts";
import { itemOf, paged, type RestRequest, type Routes, repoOf } from "../route.ts";

const STATES = new Map([
  ["open", ["open"]],
  ["closed", ["closed", "merged"]],
  ["all", undefined],
]);

/** Routes about issues and their assignees. */
export const issueRoutes: Routes = {
  "GET /repos/{owner}/{repo}/issues": (request) => {
    const repo = repoOf(request);
    const query: Partial<Record<string, string>> = Object.fromEntries(request.url.searchParams);
    const { labels, creator, assignee, since, sort = "created", direction = "desc" } = query;
    const everyLabel = labels ? labels.split(",").map((name) => name.trim()) : undefined;
    const filter = { states: statesOf(request), everyLabel, author: creator, assignee, since };
    return paged(
      request,
      sorted(listItems(request.world, repo, filter), itemOrder(sort, direction)),
      issueJson,
    );
  },

  "GET /repos/{owner}/{repo}/issues/{number}": (request) => ({
    status: 200,
    body: issueJson(request, itemOf(request)),
  }),

  "POST /repos/{owner}/{repo}/issues": (request) => {
    const issue = createIssue(request, repoOf(request), {
      ...fieldsOf(request),
      title: required(request, "title", text),
    });
    return { status: 201, body: issueJson(request, issue) };
  },

  "PATCH /repos/{owner}/{repo}/issues/{number}": (request) => {
    const item = itemOf(request);
    updateItem(request, item, {
      ...fieldsOf(request),
      state: optional(request, "state", v.picklist(["open", "closed"])),
      stateReason: optional(
        request,
        "state_reason",
        v.picklist(["completed", "not_planned", "duplicate", "reopened"]),
      ),
    });
    return { status: 200, body: issueJson(request, item) };
  },

  "POST /repos/{owner}/{repo}/issues/{number}/assignees": (request) => {
    const item = itemOf(request);
    addAssignees(request, item, optional(request, "assignees", texts) ?? []);
    return { status: 201, body: issueJson(request, item) };
  },

  "DELETE /repos/{owner}/{repo}/issues/{number}/assignees": (request) => {
    const item = itemOf(request);
    removeAssignees(request, item, optional(request, "assignees", texts) ?? []);
    return { status: 200, body: issueJson(request, item) };
  },
};

/** The states that a listing's `state` parameter stands for, or a 422. */
export function statesOf({ url }: RestRequest): readonly string[] | undefined {
  const state = url.searchParams.get("state") ?? "open";
  if (!STATES.has(state)) throw new Refusal(422, "Validation Failed");
  return STATES.get(state);
}

function fieldsOf(request: RestRequest): ItemFields {
  return {
    title: optional(request, "title", text),
    body: optional(request, "body", text),
    labels: optional(request, "labels", texts),
    assignees: optional(request, "assignees", texts),
  };
}

import { canSee } from "../../model/access.ts";
import { itemOrder, listItems, sorted } from "../../model/listing.ts";
import { commentJson, issueJson } from "../json.ts";
import { itemOf, notFound, paged, RestError, type Routes, repoOf } from "../route.ts";

const STATES = new Map([
  ["open", ["open"]],
  ["closed", ["closed", "merged"]],
  ["all", undefined],
]);

/** Routes about issues, their comments and their links. */
export const issueRoutes: Routes = {
  "GET /repos/{owner}/{repo}/issues": (request) => {
    const repo = repoOf(request);
    const query: Partial<Record<string, string>> = Object.fromEntries(request.url.searchParams);
    const { state = "open", labels, creator, assignee, since, sort = "created", direction = "desc" } = query;
    if (!STATES.has(state)) throw new RestError(422, "Validation Failed");
    const everyLabel = labels ? labels.split(",").map((name) => name.trim()) : undefined;
    const filter = { states: STATES.get(state), everyLabel, author: creator, assignee, since };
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

  "GET /repos/{owner}/{repo}/issues/{number}/comments": (request) => {
    const since = request.url.searchParams.get("since");
    const comments = itemOf(request).comments.filter(
      ({ createdAt }) => !since || createdAt >= Date.parse(since),
    );
    return paged(request, comments, commentJson);
  },

  "GET /repos/{owner}/{repo}/issues/{number}/dependencies/blocked_by": (request) => {
    const issue = itemOf(request);
    if (!request.dependencies || issue.type !== "Issue") notFound();
    const visible = issue.blockedBy.filter((blocker) => canSee(request.viewer, blocker));
    return paged(request, visible, issueJson);
  },
};

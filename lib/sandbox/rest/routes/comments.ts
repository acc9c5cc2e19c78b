import { commentUpdatedAt } from "../../model/present.ts";
import type { Comment } from "../../model/records.ts";
import { createComment, updateComment } from "../../model/writes/issues.ts";
import { required, text } from "../body.ts";
import { commentJson } from "../json.ts";
import { entityOf, itemOf, notFound, paged, type RestRequest, type Routes, repoOf } from "../route.ts";

/** Routes about comments. */
export const commentRoutes: Routes = {
  "GET /repos/{owner}/{repo}/issues/{number}/comments": (request) => {
    const since = request.url.searchParams.get("since");
    const comments = itemOf(request).comments.filter(
      (comment) => !since || commentUpdatedAt(comment) >= Date.parse(since),
    );
    return paged(request, comments, commentJson);
  },

  "POST /repos/{owner}/{repo}/issues/{number}/comments": (request) => {
    const comment = createComment(request, itemOf(request), required(request, "body", text));
    return { status: 201, body: commentJson(request, comment) };
  },

  "GET /repos/{owner}/{repo}/issues/comments/{id}": (request) => ({
    status: 200,
    body: commentJson(request, commentOf(request)),
  }),

  "PATCH /repos/{owner}/{repo}/issues/comments/{id}": (request) => {
    const comment = commentOf(request);
    updateComment(request, comment, required(request, "body", text));
    return { status: 200, body: commentJson(request, comment) };
  },
};

function commentOf(request: RestRequest): Comment {
  const comment = entityOf(request, "IssueComment", Number(request.params.id));
  return comment.item.repo === repoOf(request) ? comment : notFound();
}

import * as v from "valibot";
import { MERGE_METHODS } from "../../../core/strokes/op.ts";
import { tipOf } from "../../model/heads.ts";
import { itemOrder, listItems, sorted } from "../../model/listing.ts";
import { headLabel, webUrl } from "../../model/present.ts";
import type { PullRequest } from "../../model/records.ts";
import { updateItem } from "../../model/writes/issues.ts";
import { mergePull } from "../../model/writes/merging.ts";
import { createPull, requestReviews, updateBranch } from "../../model/writes/pulls.ts";
import { flag, optional, required, text, texts } from "../body.ts";
import { pullJson } from "../json.ts";
import { paged, pullOf, type Routes, repoOf } from "../route.ts";
import { statesOf } from "./issues.ts";

/** Routes about pull requests. */
export const pullRoutes: Routes = {
  "GET /repos/{owner}/{repo}/pulls": (request) => {
    const query: Partial<Record<string, string>> = Object.fromEntries(request.url.searchParams);
    const { head, base, sort = "created", direction = sort === "created" ? "desc" : "asc" } = query;
    const pulls = listItems(request.world, repoOf(request), { states: statesOf(request) })
      .filter((item) => item.type === "PullRequest")
      // GitHub ignores a head that names no owner.
      .filter((pull) => (!head?.includes(":") || headLabel(pull) === head) && (!base || pull.base === base));
    return paged(request, sorted<PullRequest>(pulls, itemOrder(sort, direction)), pullJson);
  },

  "GET /repos/{owner}/{repo}/pulls/{number}": (request) => ({
    status: 200,
    body: pullJson(request, pullOf(request)),
  }),

  "POST /repos/{owner}/{repo}/pulls": (request) => {
    const pull = createPull(
      request,
      repoOf(request),
      {
        title: required(request, "title", text),
        body: optional(request, "body", text) ?? "",
        head: required(request, "head", text),
        base: required(request, "base", text),
        draft: optional(request, "draft", flag) ?? false,
      },
      optional(request, "maintainer_can_modify", flag) ?? true,
    );
    return { status: 201, body: pullJson(request, pull) };
  },

  "PATCH /repos/{owner}/{repo}/pulls/{number}": (request) => {
    const pull = pullOf(request);
    if ((optional(request, "base", text) ?? pull.base) !== pull.base)
      throw new Error("The sandbox does not model a change of base");
    updateItem(request, pull, {
      title: optional(request, "title", text),
      body: optional(request, "body", text),
      state: optional(request, "state", v.picklist(["open", "closed"])),
    });
    return { status: 200, body: pullJson(request, pull) };
  },

  "POST /repos/{owner}/{repo}/pulls/{number}/requested_reviewers": (request) => {
    const pull = pullOf(request);
    const teams = optional(request, "team_reviewers", texts) ?? [];
    requestReviews(request, pull, optional(request, "reviewers", texts) ?? [], teams);
    return { status: 201, body: pullJson(request, pull) };
  },

  "PUT /repos/{owner}/{repo}/pulls/{number}/update-branch": (request) => {
    const pull = pullOf(request);
    updateBranch(request, pull, optional(request, "expected_head_sha", text));
    return { status: 202, body: { message: "Updating pull request branch.", url: webUrl(pull) } };
  },

  "PUT /repos/{owner}/{repo}/pulls/{number}/merge": (request) => {
    const pull = pullOf(request);
    const method = optional(request, "merge_method", v.picklist(MERGE_METHODS)) ?? "merge";
    mergePull(request, pull, method, optional(request, "sha", text));
    return {
      status: 200,
      body: { sha: tipOf(pull.repo, pull.base), merged: true, message: "Pull Request successfully merged" },
    };
  },
};

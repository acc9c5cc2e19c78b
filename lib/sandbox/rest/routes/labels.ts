import * as v from "valibot";
import { hasName } from "../../../core/names.ts";
import { labelNamed } from "../../model/changes.ts";
import type { Label } from "../../model/records.ts";
import { deleteLabel } from "../../model/settings.ts";
import { Refusal, requirePush } from "../../model/writes/rules.ts";
import { addLabels, createLabel, removeLabels } from "../../model/writes/triage.ts";
import type { Reply } from "../../transport/exchange.ts";
import { optional, required, text, texts } from "../body.ts";
import { labelJson } from "../json.ts";
import { itemOf, notFound, paged, type RestRequest, type Routes, repoOf } from "../route.ts";

/** Routes about labels. */
export const labelRoutes: Routes = {
  "GET /repos/{owner}/{repo}/labels": (request) =>
    paged(request, [...repoOf(request).labels.values()], labelJson),

  "GET /repos/{owner}/{repo}/labels/{name}": (request) => {
    const label = repoOf(request).labels.get(request.params.name?.toLowerCase() ?? "") ?? notFound();
    return { status: 200, body: labelJson(request, label) };
  },

  "DELETE /repos/{owner}/{repo}/labels/{name}": (request) => {
    const repo = repoOf(request);
    requirePush(request, repo);
    const { name } = repo.labels.get(request.params.name?.toLowerCase() ?? "") ?? notFound();
    deleteLabel(request.world, repo, name);
    return { status: 204 };
  },

  "POST /repos/{owner}/{repo}/labels": (request) => {
    const label = createLabel(request, repoOf(request), {
      name: required(request, "name", text),
      color: optional(request, "color", text),
      description: optional(request, "description", text),
    });
    return { status: 201, body: labelJson(request, label) };
  },

  "GET /repos/{owner}/{repo}/issues/{number}/labels": (request) =>
    paged(request, labelsOf(request), labelJson),

  "POST /repos/{owner}/{repo}/issues/{number}/labels": (request) => {
    addLabels(
      request,
      itemOf(request),
      v.is(texts, request.body) ? request.body : required(request, "labels", texts),
    );
    return allLabels(request);
  },

  "DELETE /repos/{owner}/{repo}/issues/{number}/labels/{name}": (request) => {
    const item = itemOf(request);
    const { name = "" } = request.params;
    if (!hasName(item.labels, name)) throw new Refusal(404, "Label does not exist");
    removeLabels(request, item, [name]);
    return allLabels(request);
  },
};

function labelsOf(request: RestRequest): Label[] {
  const { repo, labels } = itemOf(request);
  return labels.map((name) => labelNamed(request.world, repo, name));
}

function allLabels(request: RestRequest): Reply {
  return { status: 200, body: labelsOf(request).map((label) => labelJson(request, label)) };
}

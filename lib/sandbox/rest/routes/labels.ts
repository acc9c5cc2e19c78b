import { labelNamed } from "../../model/changes.ts";
import { labelJson } from "../json.ts";
import { itemOf, notFound, paged, type Routes, repoOf } from "../route.ts";

/** Routes about labels. */
export const labelRoutes: Routes = {
  "GET /repos/{owner}/{repo}/labels": (request) =>
    paged(request, [...repoOf(request).labels.values()], labelJson),

  "GET /repos/{owner}/{repo}/labels/{name}": (request) => {
    const label = repoOf(request).labels.get(request.params.name?.toLowerCase() ?? "") ?? notFound();
    return { status: 200, body: labelJson(request, label) };
  },

  "GET /repos/{owner}/{repo}/issues/{number}/labels": (request) => {
    const { repo, labels } = itemOf(request);
    const records = labels.map((name) => labelNamed(request.world, repo, name));
    return paged(request, records, labelJson);
  },
};

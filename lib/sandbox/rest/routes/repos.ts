import { repoJson } from "../json.ts";
import { type Routes, repoOf } from "../route.ts";

/** Routes about a repository itself. */
export const repoRoutes: Routes = {
  "GET /repos/{owner}/{repo}": (request) => ({ status: 200, body: repoJson(request, repoOf(request)) }),
};

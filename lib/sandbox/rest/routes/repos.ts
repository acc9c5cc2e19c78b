import { permissionOf } from "../../model/access.ts";
import { loginKey } from "../../model/world.ts";
import { repoJson, userJson } from "../json.ts";
import { notFound, type Routes, repoOf } from "../route.ts";

/** Routes about a repository itself. */
export const repoRoutes: Routes = {
  "GET /repos/{owner}/{repo}": (request) => ({ status: 200, body: repoJson(request, repoOf(request)) }),

  "GET /repos/{owner}/{repo}/collaborators/{login}/permission": (request) => {
    const repo = repoOf(request);
    const user = request.world.users.get(loginKey(request.params.login ?? "")) ?? notFound();
    const permission = permissionOf(user, repo);
    return { status: 200, body: { permission, role_name: permission, user: userJson(request, user.login) } };
  },
};

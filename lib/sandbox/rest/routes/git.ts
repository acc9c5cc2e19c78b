import type { Repo } from "../../model/records.ts";
import { matchRefs, readRef } from "../../model/refs.ts";
import { overwriteRef } from "../../model/writes/refs.ts";
import { requireContents } from "../../model/writes/rules.ts";
import { required, text } from "../body.ts";
import { notFound, type RestRequest, type Routes, repoOf } from "../route.ts";

/** Routes about refs. */
export const gitRoutes: Routes = {
  "GET /repos/{owner}/{repo}/git/ref/{ref*}": (request) => {
    const name = refOf(request);
    return {
      status: 200,
      body: refJson(name, readRef(request.world, readable(request), name) ?? notFound()),
    };
  },

  "GET /repos/{owner}/{repo}/git/matching-refs/{ref*}": (request) => ({
    status: 200,
    body: matchRefs(request.world, readable(request), refOf(request)).map(({ name, sha }) =>
      refJson(name, sha),
    ),
  }),

  "PATCH /repos/{owner}/{repo}/git/refs/{ref*}": (request) => {
    const repo = repoOf(request);
    const sha = required(request, "sha", text);
    overwriteRef(request, repo, refOf(request), sha);
    return { status: 200, body: refJson(refOf(request), sha) };
  },

  "DELETE /repos/{owner}/{repo}/git/refs/{ref*}": (request) => {
    overwriteRef(request, repoOf(request), refOf(request), undefined);
    return { status: 204 };
  },
};

function readable(request: RestRequest): Repo {
  const repo = repoOf(request);
  requireContents(repo);
  return repo;
}

function refOf({ params }: RestRequest): string {
  return `refs/${params.ref}`;
}

function refJson(ref: string, sha: string): object {
  return { ref, object: { type: "commit", sha } };
}

import * as v from "valibot";
import { isoTime } from "../../model/present.ts";
import type { Commit, Repo } from "../../model/records.ts";
import { matchRefs, readRef } from "../../model/refs.ts";
import { fullLogin } from "../../model/world.ts";
import { createCommit, createTree } from "../../model/writes/git-objects.ts";
import { overwriteRef } from "../../model/writes/refs.ts";
import { invalid, requireContents } from "../../model/writes/rules.ts";
import { object, optional, required, text, texts } from "../body.ts";
import { notFound, type RestRequest, type Routes, repoOf } from "../route.ts";

/** Routes about trees, commits and refs. */
export const gitRoutes: Routes = {
  "POST /repos/{owner}/{repo}/git/trees": (request) => ({
    status: 201,
    body: { sha: createTree(request, repoOf(request), required(request, "tree", v.array(object))) },
  }),

  "POST /repos/{owner}/{repo}/git/commits": (request) => {
    const repo = repoOf(request);
    const commit = {
      message: required(request, "message", text),
      tree: required(request, "tree", text),
      parents: optional(request, "parents", texts) ?? [],
      ...authorshipOf(request),
    };
    return { status: 201, body: commitJson(createCommit(request, repo, commit), commit) };
  },

  "GET /repos/{owner}/{repo}/git/commits/{sha}": (request) => {
    const { sha = "" } = request.params;
    return { status: 200, body: commitJson(sha, readable(request).commits.get(sha) ?? notFound()) };
  },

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

function authorshipOf(request: RestRequest): Pick<Commit, "author" | "at"> {
  const { name, date } = optional(request, "author", object) ?? {};
  const at = v.is(text, date) ? Date.parse(date) : request.world.clock.now();
  if (Number.isNaN(at)) invalid("Commit", "date is invalid", "date", "invalid");
  return { author: v.is(text, name) ? name : fullLogin(request.viewer), at };
}

function refJson(ref: string, sha: string): object {
  return { ref, object: { type: "commit", sha } };
}

function commitJson(sha: string, { message, tree, parents, author, at }: Commit): object {
  const signature = { name: author, date: isoTime(at) };
  return {
    sha,
    message,
    tree: { sha: tree },
    parents: parents.map((parent) => ({ sha: parent })),
    author: signature,
    committer: signature,
  };
}

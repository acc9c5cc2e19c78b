import { tipOf } from "../../model/heads.ts";
import { type ChangedFile, ownChanges } from "../../model/history.ts";
import type { Repo } from "../../model/records.ts";
import { notFound, paged, pullOf, type RestRequest, type Routes, repoOf } from "../route.ts";

const MAX_PULL_FILES = 3000;
const MAX_COMPARED_FILES = 300;

/** Routes about how commits differ. */
export const compareRoutes: Routes = {
  "GET /repos/{owner}/{repo}/pulls/{number}/files": (request) => {
    const { repo, base, headSha } = pullOf(request);
    return paged(request, ownChanges(repo, tipOf(repo, base), headSha).slice(0, MAX_PULL_FILES), fileJson);
  },

  "GET /repos/{owner}/{repo}/compare/{range*}": (request) => {
    const repo = repoOf(request);
    const [base, head] = (request.params.range ?? "").split("...").map((name) => commitNamed(repo, name));
    if (!base || !head) notFound();
    const ahead = repo.history.between(base, head);
    const behind = repo.history.between(head, base).length;
    const statuses = behind > 0 ? ["behind", "diverged"] : ["identical", "ahead"];
    const commitJson = (sha: string) => ({
      sha,
      parents: repo.history.read(sha)?.parents.map((parent) => ({ sha: parent })) ?? [],
    });
    const body = {
      status: statuses[Math.sign(ahead.length)],
      ahead_by: ahead.length,
      behind_by: behind,
      total_commits: ahead.length,
      base_commit: commitJson(base),
      merge_base_commit: commitJson(repo.history.mergeBase(base, head)),
      commits: ahead.map(commitJson),
      files: ownChanges(repo, base, head)
        .slice(0, MAX_COMPARED_FILES)
        .map((file) => fileJson(request, file)),
    };
    return { status: 200, body };
  },
};

function commitNamed(repo: Repo, name: string): string | undefined {
  const tip = name === repo.defaultBranch ? tipOf(repo, name) : repo.history.tipOf(name);
  if (tip) return tip;
  const isHead = [...repo.items.values()].some(
    (item) => item.type === "PullRequest" && item.headSha === name,
  );
  return isHead || repo.history.read(name) ? name : undefined;
}

function fileJson(_request: RestRequest, { path, status }: ChangedFile): object {
  return { filename: path, status };
}

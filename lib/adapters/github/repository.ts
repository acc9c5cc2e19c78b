import { MERGE_METHODS } from "../../core/strokes/op.ts";
import type { Platform, Repository } from "../../shell/ports/platform.ts";
import { type Connection, nodesOf, PAGE_INFO, pages, repoVariables } from "./paging.ts";
import type { Transport } from "./transport.ts";

const REPOSITORY = `query Repository($owner: String!, $name: String!, $first: Int!, $after: String) {
  viewer { id login }
  repository(owner: $owner, name: $name) {
    id nameWithOwner defaultBranchRef { name } autoMergeAllowed
    squash: squashMergeAllowed merge: mergeCommitAllowed rebase: rebaseMergeAllowed
    labels(first: $first, after: $after) { ${PAGE_INFO} nodes { id name } }
  }
}`;

interface Data {
  viewer: { id: string };
  repository: Record<(typeof MERGE_METHODS)[number] | "autoMergeAllowed", boolean> & {
    id: string;
    nameWithOwner: string;
    defaultBranchRef: { name: string } | null;
    labels: Connection<{ id: string; name: string }>;
  };
}

/** The Platform's read of a repository, remembered for the life of the fleet. */
export function repositoryRead(transport: Transport): Platform["repository"] {
  const known = new Map<string, Promise<Repository>>();

  async function read(repo: string): Promise<Repository> {
    let data: Data | undefined;
    const labels = new Map<string, string>();
    const listing = pages(transport, { query: REPOSITORY, variables: repoVariables(repo) }, (page: Data) => {
      data = page;
      return page.repository.labels;
    });
    for await (const page of listing)
      for (const { id, name } of nodesOf(page)) labels.set(name.toLowerCase(), id);
    const { repository, viewer } = data as Data;
    return {
      name: repository.nameWithOwner,
      viewerId: viewer.id,
      autoMergeAllowed: repository.autoMergeAllowed,
      mergeMethods: MERGE_METHODS.filter((method) => repository[method]),
      node: repository.id,
      defaultBranch: repository.defaultBranchRef?.name ?? "main",
      labels,
    };
  }

  return (repo, fresh) => {
    const key = repo.toLowerCase();
    const found = (!fresh && known.get(key)) || read(repo);
    known.set(key, found);
    found.catch(() => known.delete(key));
    return found;
  };
}

import { MERGE_METHODS } from "../../core/strokes/op.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { Call } from "../../shell/context.ts";
import type { Platform, Repository } from "../../shell/ports/platform.ts";
import { sharedRead } from "../../shell/shared-read.ts";
import { inBatches, nodesOf, PAGE, PAGE_INFO, type Page, pages, repoVariables } from "./paging.ts";
import type { Transport } from "./transport.ts";

/** How long facts are taken on trust. A caller that cannot afford a stale one asks for it fresh. */
const REMEMBERED_MS = 5 * MINUTE_MS;

const REPOSITORY = `query Repository($owner: String!, $name: String!, $first: Int!, $after: String) {
  viewer { id login }
  repository(owner: $owner, name: $name) {
    id nameWithOwner isFork viewerPermission defaultBranchRef { name }
    squash: squashMergeAllowed merge: mergeCommitAllowed rebase: rebaseMergeAllowed
    labels(first: $first, after: $after) { ${PAGE_INFO} nodes { id name } }
  }
}`;

const FORKS = `query Forks($owner: String!, $name: String!, $first: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    forks(
      affiliations: [OWNER, COLLABORATOR, ORGANIZATION_MEMBER], orderBy: { field: CREATED_AT, direction: ASC }
      first: $first, after: $after
    ) { ${PAGE_INFO} nodes { nameWithOwner viewerPermission } }
  }
}`;

interface RepositoryNode {
  nameWithOwner: string;
  /** Null for an App. */
  viewerPermission: string | null;
}

const isReadOnly = (role: string | null) => role === "READ" || role === "TRIAGE";

interface Data {
  viewer: { id: string; login: string };
  repository: Record<(typeof MERGE_METHODS)[number], boolean> &
    RepositoryNode & {
      id: string;
      isFork: boolean;
      defaultBranchRef: { name: string } | null;
      labels: Page<{ id: string; name: string }>;
    };
}

/** The Platform's read of a repository, remembered for a few minutes. */
export function repositoryRead(transport: Transport): Platform["repository"] {
  const readers = new Map<string, (call: Call, fresh?: boolean) => Promise<Repository>>();
  const known = new Map<string, { facts: Repository; askedAt: number }>();

  async function readForks(call: Call, repo: string): Promise<string[]> {
    const forks = [];
    const listing = pages(
      transport,
      call,
      { query: FORKS, variables: repoVariables(repo) },
      (page: { repository: { forks: Page<RepositoryNode> } }) => page.repository.forks,
    );
    for await (const page of listing) forks.push(...nodesOf(page));
    return forks
      .filter((fork) => !isReadOnly(fork.viewerPermission))
      .map(({ nameWithOwner }) => nameWithOwner);
  }

  async function read(call: Call, repo: string): Promise<Repository> {
    let data: Data | undefined;
    const labels = new Map<string, string>();
    const listing = pages(
      transport,
      call,
      { query: REPOSITORY, variables: repoVariables(repo) },
      (page: Data) => {
        data = page;
        return page.repository.labels;
      },
    );
    for await (const page of listing)
      for (const { id, name } of nodesOf(page)) labels.set(name.toLowerCase(), id);
    const { repository, viewer } = data as Data;
    return {
      name: repository.nameWithOwner,
      viewerId: viewer.id,
      mergeMethods: MERGE_METHODS.filter((method) => repository[method]),
      node: repository.id,
      isFork: repository.isFork,
      defaultBranch: repository.defaultBranchRef?.name ?? "main",
      labels,
      ...(isReadOnly(repository.viewerPermission) && {
        upstream: { repo: repository.nameWithOwner, me: viewer.login, forks: await readForks(call, repo) },
      }),
    };
  }

  async function learn(call: Call, repo: string): Promise<Repository> {
    const askedAt = transport.now();
    const facts = await read(call, repo);
    const key = repo.toLowerCase();
    // A slow read must not replace one that was asked for later.
    if (askedAt >= (known.get(key)?.askedAt ?? askedAt)) known.set(key, { facts, askedAt });
    return facts;
  }

  return async (call, repo, { fresh = false, labels = [] } = {}) => {
    const key = repo.toLowerCase();
    const last = known.get(key);
    const current = last && transport.now() - last.askedAt < REMEMBERED_MS ? last.facts : undefined;
    const lacking = labels.some((label) => current?.labels.has(label.toLowerCase()) === false);
    if (current && !fresh && !lacking) return current;
    const reader = readers.get(key) ?? sharedRead((call) => learn(call, repo));
    readers.set(key, reader);
    return reader(call, fresh || lacking);
  };
}

/** The Platform's read of a repository that the account may only read. Any other is known from an earlier reply. */
export function upstreamRead(transport: Transport, repository: Platform["repository"]): Platform["upstream"] {
  return async (call, repo) => {
    const role = transport.roleIn(repo);
    if (role !== undefined && !isReadOnly(role)) return undefined;
    // What is remembered may date from before the account lost its access.
    const { upstream } = await repository(call, repo);
    return upstream ?? (role ? (await repository(call, repo, { fresh: true })).upstream : undefined);
  };
}

/** The Platform's read of what repositories are called now. GitHub still answers to an old name. */
export function presentNamesRead(transport: Transport): Platform["presentNames"] {
  return (call, repos) =>
    inBatches(
      transport,
      call,
      repos,
      PAGE,
      (part) => ({
        query: `query Names(${part.map((_, i) => `$owner${i}: String!, $name${i}: String!`)}) {
          ${part.map((_, i) => `r${i}: repository(owner: $owner${i}, name: $name${i}) { nameWithOwner }`)}
        }`,
        variables: Object.fromEntries(
          part.flatMap((repo, i) =>
            Object.entries(repoVariables(repo)).map(([name, value]) => [name + i, value]),
          ),
        ),
        expected: ({ type, path }) => (type === "NOT_FOUND" || type === "FORBIDDEN") && path?.length === 1,
      }),
      (data: Record<string, { nameWithOwner: string } | null>, part) =>
        part.map((_, i) => data[`r${i}`]?.nameWithOwner),
    );
}

import type { Platform } from "../../shell/ports/platform.ts";
import { isAbsentOrUnreadable } from "./issue-node.ts";
import { LINK, type LinkNode, linkOf } from "./nodes.ts";
import {
  type Connection,
  inBatches,
  nodesOf,
  PAGE,
  PAGE_INFO,
  pages,
  perPoint,
  repoVariables,
} from "./paging.ts";
import type { Transport } from "./transport.ts";

const CANDIDATES = `query Candidates($owner: String!, $name: String!, $label: String!, $summary: Boolean!, $first: Int!, $after: String) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    issues(states: OPEN, labels: [$label], first: $first, after: $after) {
      ${PAGE_INFO} nodes { id number issueDependenciesSummary @include(if: $summary) { blockedBy } }
    }
  }
}`;

interface ListedNode {
  id: string;
  number: number;
  issueDependenciesSummary?: { blockedBy: number };
}

interface OutlineNode {
  id: string;
  blockedBy: Connection<LinkNode>;
  labels?: Connection<{ name: string }>;
}

/** The pages of the open issues labelled `label`. It selects no connection, so a page is quick. */
export function listCandidates(
  transport: Transport,
  repo: string,
  label: string,
  { summary = false } = {},
): AsyncGenerator<Connection<ListedNode>> {
  return pages(
    transport,
    { query: CANDIDATES, variables: { ...repoVariables(repo), label, summary } },
    (data: { repository: { issues: Connection<ListedNode> } }) => data.repository.issues,
  );
}

/** The Platform's read of outlines. The summary of blockers may lag, so nothing but the order rests on it. */
export function outlinesRead(transport: Transport): Platform["outlines"] {
  return async (repo, label, { allLabels, plainUpTo }) => {
    const listed: ListedNode[] = [];
    for await (const page of listCandidates(transport, repo, label, { summary: true }))
      listed.push(...nodesOf(page));

    // One page holds all the blockers and labels that GitHub allows.
    const query = `query Outlines($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {
      id blockedBy(first: ${PAGE}) { nodes { ${LINK} } } ${allLabels ? `labels(first: ${PAGE}) { nodes { name } }` : ""}
    } } }`;
    const wanting = listed.filter(
      ({ issueDependenciesSummary }) =>
        listed.length > plainUpTo && (allLabels || issueDependenciesSummary?.blockedBy),
    );
    const read = await inBatches(
      transport,
      wanting.map(({ id }) => id),
      perPoint(allLabels ? 2 : 1),
      (ids) => ({ query, variables: { ids }, expected: isAbsentOrUnreadable }),
      (data: { nodes: (OutlineNode | null)[] }) => nodesOf(data),
    );

    const details = new Map(read.map((node) => [node.id, node]));
    return listed.map(({ id, number }) => ({
      id,
      repo,
      number,
      labels: nodesOf(details.get(id)?.labels).map(({ name }) => name),
      blockers: nodesOf(details.get(id)?.blockedBy).map(linkOf),
    }));
  };
}

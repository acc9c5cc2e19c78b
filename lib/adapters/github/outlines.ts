import { renamed, sameName } from "../../core/names.ts";
import type { Call } from "../../shell/context.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { isAbsentOrUnreadable } from "./issue-node.ts";
import { LABEL_NAMES, type LabelledNode, LINK, type LinkNode, labelsOf, linkOf } from "./nodes.ts";
import { inBatches, nodesOf, PAGE, PAGE_INFO, type Page, pages, perPoint, repoVariables } from "./paging.ts";
import type { Transport } from "./transport.ts";

const listingOf = (
  fields: string,
) => `query Candidates($owner: String!, $name: String!, $label: String!, $first: Int!, $after: String) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    nameWithOwner viewerPermission
    issues(states: OPEN, labels: [$label], first: $first, after: $after) {
      ${PAGE_INFO} nodes { id ${fields} }
    }
  }
}`;

interface ListedNode {
  id: string;
  number: number;
  issueDependenciesSummary?: { blockedBy: number };
}

interface OutlineNode extends LabelledNode {
  id: string;
  blockedBy: Page<LinkNode>;
}

/** The pages of the open issues labelled `label`, each with its id and `fields`. */
export function listCandidates<Node>(
  transport: Transport,
  call: Call,
  repo: string,
  label: string,
  fields: string,
): AsyncGenerator<Page<Node & { id: string }>> {
  return pages(
    transport,
    call,
    { query: listingOf(fields), variables: { ...repoVariables(repo), label } },
    ({ repository }: { repository: { nameWithOwner: string; issues: Page<Node & { id: string }> } }) => {
      // Under its old name, the Tickets that it holds would be missing without a sign.
      if (!sameName(repository.nameWithOwner, repo)) throw renamed(repo, repository.nameWithOwner);
      return repository.issues;
    },
  );
}

/** The Platform's read of outlines. The summary of blockers may lag, so it decides only the order, and what is read again. */
export function outlinesRead(transport: Transport): Platform["outlines"] {
  return async (call, repo, label, { allLabels, plainUpTo }) => {
    const listed: ListedNode[] = [];
    const fields = "number issueDependenciesSummary { blockedBy }";
    for await (const page of listCandidates<ListedNode>(transport, call, repo, label, fields))
      listed.push(...nodesOf(page));

    // One page holds all the blockers that GitHub allows.
    const query = `query Outlines($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {
      id blockedBy(first: ${PAGE}) { nodes { ${LINK} } } ${allLabels ? LABEL_NAMES : ""}
    } } }`;
    const wanting = listed.filter(
      ({ issueDependenciesSummary }) =>
        listed.length > plainUpTo && (allLabels || issueDependenciesSummary?.blockedBy),
    );
    const read = await inBatches(
      transport,
      call,
      wanting.map(({ id }) => id),
      perPoint(allLabels ? 2 : 1),
      (ids) => ({ query, variables: { ids }, expected: isAbsentOrUnreadable }),
      (data: { nodes: (OutlineNode | null)[] }) => nodesOf(data),
    );

    const details = new Map(read.map((node) => [node.id, node]));
    return listed.map(({ id, number, issueDependenciesSummary }) => ({
      openBlockers: issueDependenciesSummary?.blockedBy,
      id,
      repo,
      number,
      labels: labelsOf(details.get(id)),
      blockers: nodesOf(details.get(id)?.blockedBy).map(linkOf),
    }));
  };
}

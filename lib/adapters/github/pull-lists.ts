import type { Call } from "../../shell/context.ts";
import { nodesOf, PAGE_INFO, type Page, pages, repoVariables } from "./paging.ts";
import type { Query, Transport } from "./transport.ts";

/** A connection of a pull request. */
export interface PullList {
  readonly operation: string;
  /** The field of the pull request that has it, if it is not the pull request's own. That field may be null. */
  readonly within?: string;
  readonly field: string;
  /** What to select of each node. */
  readonly selection: string;
  readonly expected?: Query["expected"];
}

const EMPTY = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };

/** Reads every page of a pull request's connection. */
export async function listOfPull<Node>(
  transport: Transport,
  call: Call,
  { repo, number }: { repo: string; number: number },
  { operation, within, field, selection, expected }: PullList,
): Promise<Node[]> {
  type Holder = { list?: Page<Node>; holder?: Holder | null };
  const list = `list: ${field}(first: $first, after: $after) { ${PAGE_INFO} nodes { ${selection} } }`;
  const query = `query ${operation}($owner: String!, $name: String!, $number: Int!, $first: Int!, $after: String) {
    repository(owner: $owner, name: $name) {
      pullRequest(number: $number) { ${within ? `holder: ${within} { ${list} }` : list} }
    }
  }`;
  const pick = ({ repository: { pullRequest } }: { repository: { pullRequest: Holder } }) =>
    within ? (pullRequest.holder?.list ?? EMPTY) : pullRequest.list;
  const variables = { ...repoVariables(repo), number };
  const nodes: Node[] = [];
  for await (const page of pages(transport, call, { query, variables, expected }, pick))
    nodes.push(...nodesOf(page));
  return nodes;
}

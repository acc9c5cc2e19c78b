import type { Issue } from "../../core/tickets/issue.ts";
import type { Call } from "../../shell/context.ts";
import type { GraphqlError } from "./failures.ts";
import * as node from "./nodes.ts";
import {
  inBatches,
  isAbsent,
  nodesOf,
  PAGE,
  PAGE_INFO,
  type Page,
  pages,
  perPoint,
  shrunk,
} from "./paging.ts";
import type { Transport } from "./transport.ts";

/** The connections of an issue, with what is selected of their nodes. */
const CONNECTIONS = {
  labels: "name",
  assignedActors: node.ASSIGNEE,
  comments: node.COMMENT,
  blockedBy: node.LINK,
  closedByPullRequestsReferences: node.PULL,
};
type Field = keyof typeof CONNECTIONS;

/** Selects an issue's body. */
export const TEXT = "body lastEditedAt";
/** The answer to {@link TEXT}. */
export type TextNode = { body: string; lastEditedAt: string | null };

/** An issue as {@link detailsFragment} selects it. */
export interface DetailsNode extends node.LinkNode, node.AuthoredNode {
  url: string;
  createdAt: string;
  subIssuesSummary: { total: number };
  labels: Page<{ name: string }>;
  assignedActors: Page<node.AssigneeNode>;
  comments: Page<node.CommentNode>;
  blockedBy: Page<node.LinkNode> & { totalCount: number };
  closedByPullRequestsReferences: Page<node.PullNode> | null;
}

/** An issue as {@link issueFragment} selects it. */
export interface IssueNode extends DetailsNode, TextNode {
  parent?: (node.AuthoredNode & { title: string; url: string; body: string }) | null;
}

const FIELDS = Object.keys(CONNECTIONS) as Field[];

const select = (field: Field, range: string) =>
  `${field}(${range}${field === "closedByPullRequestsReferences" ? ", includeClosedPrs: true" : ""}) { ${field === "blockedBy" ? "totalCount" : ""} ${PAGE_INFO} nodes { ${CONNECTIONS[field]} } }`;

const fragmentWith = (more: string) => (first: number) =>
  `fragment Whole on Issue {
    ${node.LINK} ${node.AUTHORED} url createdAt subIssuesSummary { total } ${more}
    ${FIELDS.map((field) => select(field, `first: ${first}`)).join("\n")}
  }`;

/** The fragment `Whole`, whose connections hold up to `first` nodes. */
export const issueFragment = fragmentWith(`${TEXT} parent { title url body ${node.AUTHORED} }`);

/** The same without the body and the Spec, for an issue that a listing has brought. */
export const detailsFragment = fragmentWith("");

/** The most whole issues that one point buys. */
export const ISSUES_PER_POINT = perPoint(FIELDS.length);

/** The error may name a field of the item: one that cannot be null takes the whole item with it. */
const LINK_PATH =
  /\.(?:parent|(?:blockedBy|subIssues|closedByPullRequestsReferences|closingIssuesReferences)\.nodes\.\d+)(?:\.repository|$)/;

/** A linked item in a repository that the token cannot read. It comes back null, and is accounted for. */
export function isUnreadableLink({ type, path = [] }: GraphqlError): boolean {
  return (type === "FORBIDDEN" || type === "NOT_FOUND") && LINK_PATH.test(path.join("."));
}

/** An issue that has gone, or a link that cannot be read. */
export const isAbsentOrUnreadable = (error: GraphqlError): boolean =>
  isAbsent(error) || isUnreadableLink(error);

/** Reads `fragment` of the issues with these ids, less those that have gone. */
export function readNodes<Node>(
  transport: Transport,
  call: Call,
  ids: readonly string[],
  fragment: (first: number) => string,
): Promise<Node[]> {
  return inBatches(
    transport,
    call,
    ids,
    ISSUES_PER_POINT,
    (ids, failures) => ({
      query: `query Issues($ids: [ID!]!) { nodes(ids: $ids) { ...Whole } } ${fragment(shrunk(PAGE, failures))}`,
      variables: { ids },
      expected: isAbsentOrUnreadable,
    }),
    (data: { nodes: (Node | null)[] }) => nodesOf(data),
  );
}

/** Translates an issue, fetching the rest of any connection that did not fit. */
export async function issueOf(transport: Transport, call: Call, issue: IssueNode): Promise<Issue> {
  async function all<Node>(field: Field, first: Page<Node> | null | undefined): Promise<Node[]> {
    const nodes = nodesOf(first);
    if (!first?.pageInfo.hasNextPage) return nodes;
    const query = `query IssueRest($id: ID!, $first: Int!, $after: String) {
      node(id: $id) { ... on Issue { ${select(field, "first: $first, after: $after")} } }
    }`;
    const rest = pages(
      transport,
      call,
      { query, variables: { id: issue.id }, expected: isUnreadableLink },
      (data: { node: Record<Field, Page<Node>> | null }) => data.node?.[field],
      first.pageInfo.endCursor,
    );
    for await (const page of rest) nodes.push(...nodesOf(page));
    return nodes;
  }

  const blockers = (await all("blockedBy", issue.blockedBy)).map(node.linkOf);
  const assigneeIds = node.assigneeIdsOf(await all("assignedActors", issue.assignedActors));
  const pulls = await all("closedByPullRequestsReferences", issue.closedByPullRequestsReferences);
  return {
    kind: "issue",
    ...node.linkOf(issue),
    url: issue.url,
    body: issue.body,
    author: node.authorOf(issue),
    createdAt: Date.parse(issue.createdAt),
    labels: (await all("labels", issue.labels)).map(({ name }) => name),
    assignees: Object.keys(assigneeIds),
    assigneeIds,
    edited: issue.lastEditedAt !== null,
    reopened: issue.stateReason === "REOPENED",
    spec: issue.parent ? { ...issue.parent, author: node.authorOf(issue.parent) } : undefined,
    comments: (await all("comments", issue.comments)).map(node.commentOf),
    subIssues: issue.subIssuesSummary.total,
    blockers,
    hiddenBlockers:
      Math.max(issue.blockedBy.totalCount, issue.blockedBy.nodes.length, blockers.length) - blockers.length,
    pullRequests: pulls.map(node.pullOf),
  };
}

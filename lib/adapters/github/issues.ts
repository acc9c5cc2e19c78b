import type { Issue, NotAnIssue } from "../../core/tickets/issue.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import type { GraphqlError } from "./failures.ts";
import { type IssueNode, issueFragment, issueOf, issuesPerPoint, isUnreadableLink } from "./issue-node.ts";
import {
  type Connection,
  inBatches,
  nodesOf,
  PAGE,
  PAGE_INFO,
  pages,
  repoVariables,
  shrunk,
} from "./paging.ts";
import type { Transport } from "./transport.ts";

type IssueReads = Pick<Platform, "candidates" | "issues" | "issuesById" | "referents">;
type Numbered<Node> =
  (Node & { __typename: "Issue" }) | { __typename: "PullRequest"; closed: boolean } | null;

const CANDIDATES = `query Candidates($owner: String!, $name: String!, $label: String!, $first: Int!, $after: String) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    issues(states: OPEN, labels: [$label], first: $first, after: $after) { ${PAGE_INFO} nodes { id } }
  }
}`;

/** One of the issues asked for does not exist, which is an answer. */
const isAbsent = ({ type, path }: GraphqlError) => type === "NOT_FOUND" && path?.length === 2;
const expected = (error: GraphqlError) => isAbsent(error) || isUnreadableLink(error);

/** The Platform's reads of issues. */
export function issueReads(transport: Transport): IssueReads {
  function byId<T>(
    ids: readonly string[],
    digest: (issue: Issue) => T | Promise<T>,
    knownLabels?: string[],
  ): Promise<T[]> {
    const allLabels = !knownLabels;
    return inBatches(
      transport,
      ids,
      issuesPerPoint(allLabels),
      (ids, failures) => ({
        query: `query Issues($ids: [ID!]!) { nodes(ids: $ids) { ...Whole } } ${issueFragment(allLabels, shrunk(PAGE, failures))}`,
        variables: { ids },
        expected,
      }),
      (data: { nodes: (IssueNode | null)[] }) =>
        Promise.all(nodesOf(data).map((node) => issueOf(transport, node, knownLabels).then(digest))),
    );
  }

  function byNumber<Node, T>(
    repo: string,
    numbers: readonly number[],
    most: number,
    fragment: (failures: number) => string,
    translate: (node: Node, number: number) => T | Promise<T>,
  ): Promise<(T | NotAnIssue)[]> {
    const one = (i: number) =>
      `n${i}: issueOrPullRequest(number: $n${i}) { __typename ...Whole ... on PullRequest { closed } }`;
    return inBatches(
      transport,
      numbers,
      most,
      (numbers, failures) => ({
        query: `query Numbers($owner: String!, $name: String!, ${numbers.map((_, i) => `$n${i}: Int!`)}) {
          viewer { login }
          repository(owner: $owner, name: $name) { ${numbers.map((_, i) => one(i))} }
        } ${fragment(failures)}`,
        variables: {
          ...repoVariables(repo),
          ...Object.fromEntries(numbers.map((number, i) => [`n${i}`, number])),
        },
        expected,
      }),
      ({ repository }: { repository: Record<string, Numbered<Node>> }, numbers) =>
        Promise.all(
          numbers.map(async (number, i): Promise<T | NotAnIssue> => {
            const node = repository[`n${i}`];
            if (!node) return { kind: "nothing", number };
            if (node.__typename === "PullRequest")
              return { kind: "pull-request", number, open: !node.closed };
            return translate(node, number);
          }),
        ),
    );
  }

  return {
    // Cursors force a listing to run in sequence, so it carries ids alone, and the weight goes in parallel.
    async candidates(repo, label, allLabels, digest) {
      const listing = pages(
        transport,
        { query: CANDIDATES, variables: { ...repoVariables(repo), label } },
        (data: { repository: { issues: Connection<{ id: string }> } }) => data.repository.issues,
      );
      const reads = [];
      let failed = false;
      for await (const page of listing) {
        if (failed) break;
        const read = byId(
          nodesOf(page).map(({ id }) => id),
          digest,
          allLabels ? undefined : [label],
        );
        read.catch(() => {
          failed = true;
        });
        reads.push(read);
      }
      return (await Promise.all(reads)).flat();
    },

    issues: (repo, numbers) =>
      byNumber(
        repo,
        numbers,
        issuesPerPoint(true),
        (failures) => issueFragment(true, shrunk(PAGE, failures)),
        (node: IssueNode) => issueOf(transport, node),
      ),

    issuesById: (ids) => byId(ids, (issue) => issue),

    referents: (repo, numbers) =>
      byNumber(
        repo,
        numbers,
        PAGE,
        () => "fragment Whole on Issue { id }",
        (_, number) => ({ kind: "issue" as const, number }),
      ),
  };
}

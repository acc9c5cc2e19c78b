import type { Issue, NotAnIssue } from "../../core/tickets/issue.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { outage } from "./failures.ts";
import {
  isAbsentOrUnreadable as expected,
  type IssueNode,
  issueFragment,
  issueOf,
  issuesPerPoint,
} from "./issue-node.ts";
import { LINK, type LinkNode, linkOf } from "./nodes.ts";
import { listCandidates } from "./outlines.ts";
import { type Connection, forEachKey, inBatches, nodesOf, PAGE, shrunk } from "./paging.ts";
import type { Transport } from "./transport.ts";

type IssueReads = Pick<
  Platform,
  "candidates" | "issues" | "issuesById" | "referents" | "countLabelled" | "subIssues"
>;
type Numbered<Node> =
  (Node & { __typename: "Issue" }) | { __typename: "PullRequest"; closed: boolean } | null;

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
    fragments: (failures: number) => string,
    translate: (node: Node, number: number) => T | Promise<T>,
  ): Promise<(T | NotAnIssue)[]> {
    const field = "issueOrPullRequest(number: $key) { __typename ...Whole ... on PullRequest { closed } }";
    const each = { operation: "Numbers", keyType: "Int", field, most, fragments, expected } as const;
    return forEachKey(
      transport,
      repo,
      numbers,
      each,
      async (node: Numbered<Node>, number): Promise<T | NotAnIssue> => {
        if (!node) return { kind: "nothing", number };
        if (node.__typename === "PullRequest") return { kind: "pull-request", number, open: !node.closed };
        return translate(node, number);
      },
    );
  }

  return {
    // Cursors force a listing to run in sequence, so it is kept light, and the weight goes in parallel.
    async candidates(repo, label, allLabels, digest) {
      const reads = [];
      let failed = false;
      for await (const page of listCandidates(transport, repo, label)) {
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

    async countLabelled(repo, label) {
      const each = {
        operation: "Count",
        keyType: "String",
        field: "issues(states: OPEN, labels: [$key]) { totalCount }",
      } as const;
      const [count] = await forEachKey(
        transport,
        repo,
        [label],
        each,
        (node: { totalCount: number } | null) => node?.totalCount,
      );
      if (count === undefined) throw outage("it gave no count");
      return count;
    },

    subIssues(repo, numbers) {
      // One page holds all that GitHub allows.
      const field = `issueOrPullRequest(number: $key) { ... on Issue { subIssues(first: ${PAGE}) { nodes { ${LINK} } } } }`;
      const linksOf = (node: { subIssues?: Connection<LinkNode> } | null) =>
        nodesOf(node?.subIssues).map(linkOf);
      return forEachKey(
        transport,
        repo,
        numbers,
        { operation: "SubIssues", keyType: "Int", field, expected },
        linksOf,
      );
    },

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

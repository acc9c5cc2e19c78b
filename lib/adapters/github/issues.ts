import type { Issue, NotAnIssue } from "../../core/tickets/issue.ts";
import type { Call } from "../../shell/context.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { outage } from "./failures.ts";
import {
  isAbsentOrUnreadable as expected,
  type IssueNode,
  issueFragment,
  issueOf,
  issuesPerPoint,
} from "./issue-node.ts";
import { LABELS, type LabelledNode, LINK, type LinkNode, labelsOf, linkOf } from "./nodes.ts";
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
    call: Call,
    ids: readonly string[],
    digest: (issue: Issue) => T | Promise<T>,
    listedLabels?: ReadonlyMap<string, string[]>,
  ): Promise<T[]> {
    const listed = listedLabels !== undefined;
    return inBatches(
      transport,
      call,
      ids,
      issuesPerPoint(listed),
      (ids, failures) => ({
        query: `query Issues($ids: [ID!]!) { nodes(ids: $ids) { ...Whole } } ${issueFragment(listed, shrunk(PAGE, failures))}`,
        variables: { ids },
        expected,
      }),
      (data: { nodes: (IssueNode | null)[] }) =>
        Promise.all(
          nodesOf(data).map((node) =>
            issueOf(transport, call, node, listedLabels?.get(node.id)).then(digest),
          ),
        ),
    );
  }

  function byNumber<Node, T>(
    call: Call,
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
      call,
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
    // Cursors force a listing to run in sequence, so the weight goes in parallel. Only the labels come with the
    // listing, where they cost no point.
    async candidates(call, repo, label, digest) {
      const reads = [];
      let failed = false;
      for await (const page of listCandidates(transport, call, repo, label, { labels: true })) {
        if (failed) break;
        const labels = new Map(nodesOf(page).map((node) => [node.id, labelsOf(node)]));
        const read = byId(call, [...labels.keys()], digest, labels);
        read.catch(() => {
          failed = true;
        });
        reads.push(read);
      }
      return (await Promise.all(reads)).flat();
    },

    issues: (call, repo, numbers) =>
      byNumber(
        call,
        repo,
        numbers,
        issuesPerPoint(false),
        (failures) => issueFragment(false, shrunk(PAGE, failures)),
        (node: IssueNode) => issueOf(transport, call, node),
      ),

    async countLabelled(call, repo, label) {
      const each = {
        operation: "Count",
        keyType: "String",
        field: "issues(states: OPEN, labels: [$key]) { totalCount }",
      } as const;
      const [count] = await forEachKey(
        transport,
        call,
        repo,
        [label],
        each,
        (node: { totalCount: number } | null) => node?.totalCount,
      );
      if (count === undefined) throw outage("it gave no count");
      return count;
    },

    subIssues(call, repo, numbers) {
      // One page holds all that GitHub allows.
      const field = `issueOrPullRequest(number: $key) { ... on Issue { subIssues(first: ${PAGE}) { nodes { ${LINK} } } } }`;
      const linksOf = (node: { subIssues?: Connection<LinkNode> } | null) =>
        nodesOf(node?.subIssues).map(linkOf);
      return forEachKey(
        transport,
        call,
        repo,
        numbers,
        { operation: "SubIssues", keyType: "Int", field, expected },
        linksOf,
      );
    },

    issuesById: (call, ids) => byId(call, ids, (issue) => issue),

    referents: (call, repo, numbers) =>
      byNumber(
        call,
        repo,
        numbers,
        PAGE,
        () => `fragment Whole on Issue { closed ${LABELS} }`,
        (node: LabelledNode & { closed: boolean }, number) => ({
          kind: "issue" as const,
          number,
          open: !node.closed,
          labels: labelsOf(node),
        }),
      ),
  };
}

import { sameName } from "../../core/names.ts";
import type { NotAnIssue } from "../../core/tickets/issue.ts";
import type { Call } from "../../shell/context.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { outage } from "./failures.ts";
import {
  isAbsentOrUnreadable as expected,
  ISSUES_PER_POINT,
  type IssueNode,
  issueFragment,
  issueOf,
  readNodes,
} from "./issue-node.ts";
import { LABEL_NAMES, type LabelledNode, LINK, type LinkNode, labelsOf, linkOf } from "./nodes.ts";
import { forEachKey, nodesOf, PAGE, type Page, shrunk } from "./paging.ts";
import type { Transport } from "./transport.ts";

type IssueReads = Pick<
  Platform,
  "issues" | "issuesById" | "referents" | "headings" | "countLabelled" | "subIssues"
>;
type Numbered<Node> =
  (Node & { __typename: "Issue" }) | { __typename: "PullRequest"; closed: boolean } | null;

/** The Platform's reads of issues. */
export function issueReads(transport: Transport): IssueReads {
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
    issues: (call, repo, numbers) =>
      byNumber(
        call,
        repo,
        numbers,
        ISSUES_PER_POINT,
        (failures) => issueFragment(shrunk(PAGE, failures)),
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
      const linksOf = (node: { subIssues?: Page<LinkNode> } | null) => nodesOf(node?.subIssues).map(linkOf);
      return forEachKey(
        transport,
        call,
        repo,
        numbers,
        { operation: "SubIssues", keyType: "Int", field, expected },
        linksOf,
      );
    },

    async issuesById(call, ids) {
      const nodes = await readNodes<IssueNode>(transport, call, ids, issueFragment);
      return Promise.all(nodes.map((node) => issueOf(transport, call, node)));
    },

    async headings(call, repo, numbers) {
      const found = await byNumber(
        call,
        repo,
        numbers,
        PAGE,
        () => `fragment Whole on Issue { ${LINK} url parent { url } }`,
        (node: LinkNode & { url: string; parent: { url: string } | null }) => ({
          ...linkOf(node),
          url: node.url,
          spec: node.parent ?? undefined,
        }),
      );
      return found.flatMap((item) => ("url" in item && sameName(item.repo, repo) ? item : []));
    },

    referents: (call, repo, numbers) =>
      byNumber(
        call,
        repo,
        numbers,
        PAGE,
        () => `fragment Whole on Issue { closed ${LABEL_NAMES} }`,
        (node: LabelledNode & { closed: boolean }, number) => ({
          kind: "issue" as const,
          number,
          open: !node.closed,
          labels: labelsOf(node),
        }),
      ),
  };
}

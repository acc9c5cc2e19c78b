import type { OpenPull } from "../../core/gate/admission.ts";
import { renamed, sameName } from "../../core/names.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { isUnreadableLink } from "./issue-node.ts";
import { LINK, type LinkNode, linkOf, PULL, type PullNode, pullOf } from "./nodes.ts";
import {
  type EachKey,
  forEachKey,
  nodesOf,
  PAGE,
  PAGE_INFO,
  type Page,
  pages,
  repoVariables,
} from "./paging.ts";
import type { Transport } from "./transport.ts";

/** A slot whose Ticket is further down the list is counted beside its pull request, which errs on the safe side. */
const OPEN_PULL = `fragment Open on PullRequest {
  ${PULL} title createdAt
  closingIssuesReferences(first: 20) { nodes { number repository { nameWithOwner } } }
}`;

interface OpenNode extends PullNode {
  /** The branch shows a push at once, and the pull request only after a moment. */
  headRef?: { target: { oid: string } | null } | null;
  title: string;
  createdAt: string;
  closingIssuesReferences: Page<Pick<PullNode, "number" | "repository">> | null;
}

// Oldest first, so that one opened during the read falls on a page yet to come.
const QUEUE = `query Queue($owner: String!, $name: String!, $first: Int!, $after: String) {
  viewer { login }
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, orderBy: { field: CREATED_AT, direction: ASC }, first: $first, after: $after) {
      ${PAGE_INFO} nodes { ...Open }
    }
  }
} ${OPEN_PULL}`;

const BY_NUMBER: EachKey = {
  operation: "Pulls",
  keyType: "Int",
  field: "pullRequest(number: $key) { ...Open headRef { target { oid } } }",
  fragments: () => OPEN_PULL,
  expected: isUnreadableLink,
};

const CLOSINGS: EachKey = {
  operation: "Closings",
  keyType: "Int",
  field: `pullRequest(number: $key) { closingIssuesReferences(first: ${PAGE}) { ${PAGE_INFO} nodes { ${LINK} } } }`,
  expected: isUnreadableLink,
};

// The newest twenty, as strangers' forks may use the branch's name too.
const BY_BRANCH: EachKey = {
  operation: "Branches",
  keyType: "String",
  field: `pullRequests(headRefName: $key, first: 20, orderBy: { field: CREATED_AT, direction: DESC }) { nodes { ${PULL} } }`,
};

function openOf(node: OpenNode): OpenPull {
  const pull = pullOf(node);
  const closed = nodesOf(node.closingIssuesReferences);
  return {
    ...pull,
    sha: node.headRef?.target?.oid ?? pull.sha,
    title: node.title,
    base: node.baseRefName,
    draft: node.isDraft,
    createdAt: Date.parse(node.createdAt),
    closes: closed
      .filter(({ repository }) => sameName(repository.nameWithOwner, pull.repo))
      .map(({ number }) => number),
  };
}

/** The Platform's reads of pull requests. */
export function pullReads(
  transport: Transport,
): Pick<Platform, "pullsFrom" | "closings" | "pulls" | "openPulls"> {
  const pulls: Platform["pulls"] = async (call, repo, numbers) =>
    (
      await forEachKey(transport, call, repo, numbers, BY_NUMBER, (node: OpenNode | null) =>
        node?.state === "OPEN" ? [openOf(node)] : [],
      )
    ).flat();

  return {
    pulls,

    closings: (call, repo, numbers) =>
      forEachKey(
        transport,
        call,
        repo,
        numbers,
        CLOSINGS,
        (node: { closingIssuesReferences: Page<LinkNode> | null } | null, pull) => {
          const page = node?.closingIssuesReferences;
          const open = nodesOf(page)
            .map(linkOf)
            .filter((issue) => issue.open && sameName(issue.repo, repo));
          return {
            pull,
            issues: open.map(({ number }) => number),
            truncated: page?.pageInfo.hasNextPage ?? false,
          };
        },
      ),

    async openPulls(call, repo, expected) {
      const listed = new Map<number, OpenPull>();
      const listing = pages(
        transport,
        call,
        { query: QUEUE, variables: repoVariables(repo), expected: isUnreadableLink },
        (data: { repository: { pullRequests: Page<OpenNode> } }) => data.repository.pullRequests,
      );
      for await (const page of listing) {
        for (const pull of nodesOf(page).map(openOf)) {
          // Under its old name, its pull requests would count toward no cap.
          if (!sameName(pull.repo, repo)) throw renamed(repo, pull.repo);
          if (pull.state === "open") listed.set(pull.number, pull);
        }
      }
      return [
        ...listed.values(),
        ...(await pulls(
          call,
          repo,
          expected.filter((number) => !listed.has(number)),
        )),
      ];
    },

    pullsFrom: async (call, repo, branches) =>
      (
        await forEachKey(transport, call, repo, branches, BY_BRANCH, (page: Page<PullNode> | null) =>
          nodesOf(page).map(pullOf),
        )
      ).flat(),
  };
}

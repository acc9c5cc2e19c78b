import type { Checks, Feedback, Mergeability } from "../../core/claims/mergeability.ts";
import type { Author } from "../../core/tickets/issue.ts";
import type { Call } from "../../shell/context.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { CHECKS, type ChecksNode, checksOf } from "./check-runs.ts";
import { type GraphqlError, outage } from "./failures.ts";
import { AUTHORED, type AuthoredNode, authorOf } from "./nodes.ts";
import {
  type EachKey,
  forEachKey,
  inBatches,
  isAbsent,
  nodesOf,
  PAGE,
  type Page,
  perPoint,
} from "./paging.ts";
import type { Transport } from "./transport.ts";

const QUERY: EachKey = {
  operation: "Mergeability",
  keyType: "Int",
  most: perPoint(7),
  field: "pullRequest(number: $key) { ...Merging }",
  fragments: () => `fragment Merging on PullRequest {
    id state isDraft headRefOid baseRefName mergeable mergeStateStatus reviewDecision isMergeQueueEnabled isInMergeQueue
    repository { defaultBranchRef { name } }
    ${CHECKS}
    baseRef { target { oid ... on Commit { ${CHECKS} } } }
    commits(last: 1) { nodes { commit { committedDate parents(first: 2) { nodes { oid } } } } }
    latestOpinionatedReviews(first: ${PAGE}) { nodes { id state authorCanPushToRepository ${AUTHORED} } }
    reviewThreads(last: ${PAGE}) { nodes { id isResolved } }
    timelineItems(itemTypes: [CONVERT_TO_DRAFT_EVENT, READY_FOR_REVIEW_EVENT], last: 2) {
      nodes { __typename ... on ReadyForReviewEvent { createdAt } ... on ConvertToDraftEvent { createdAt } }
    }
  }`,
};

// Asked apart, since a connection under each possible thread would cost many times all the rest.
const OPENERS = `query ThreadOpeners($ids: [ID!]!) {
  nodes(ids: $ids) { ... on PullRequestReviewThread { id comments(first: 1) { nodes { ${AUTHORED} } } } }
}`;

interface Node extends ChecksNode {
  id: string;
  state: string;
  isDraft: boolean;
  headRefOid: string;
  baseRefName: string;
  mergeable: string;
  mergeStateStatus: string;
  reviewDecision: string | null;
  isMergeQueueEnabled: boolean;
  isInMergeQueue: boolean;
  repository: { defaultBranchRef: { name: string } | null };
  baseRef: { target: (ChecksNode & { oid: string }) | null } | null;
  commits: Page<{ commit: { committedDate: string; parents: Page<{ oid: string }> } }>;
  latestOpinionatedReviews: Page<
    AuthoredNode & { id: string; state: string; authorCanPushToRepository: boolean }
  > | null;
  reviewThreads: Page<{ id: string; isResolved: boolean }>;
  /** The two kinds take turns, so the last two hold the latest of each. */
  timelineItems: Page<{ __typename: string; createdAt: string }>;
}

const MERGE_STATES: Readonly<Record<string, Mergeability["merge"]>> = {
  CONFLICTING: "conflict",
  UNKNOWN: "unknown",
  BEHIND: "behind",
  BLOCKED: "blocked",
  CLEAN: "clean",
  HAS_HOOKS: "clean",
};

/** Checks take permissions of their own, which a token that can merge may lack. */
const isHiddenCheck = ({ type, path = [] }: GraphqlError) =>
  type === "FORBIDDEN" && (path.includes("rollup") || path.includes("listed"));

const openThreadsOf = ({ reviewThreads }: Node) =>
  nodesOf(reviewThreads).flatMap(({ id, isResolved }) => (isResolved ? [] : [id]));

/** Without a rollup the merge state must do, and it cannot tell a failed check from a running one. */
function headChecksOf(node: Node, merge: Mergeability["merge"], hidden: boolean): Checks {
  const doubtful = hidden ? merge !== "clean" && merge !== "behind" : node.mergeStateStatus === "UNSTABLE";
  return !node.rollup && doubtful ? { rollup: "pending" } : checksOf(node);
}

function feedbackOf(node: Node, openers: ReadonlyMap<string, Author>): Feedback[] {
  const requests = nodesOf(node.latestOpinionatedReviews)
    .filter(({ state }) => state === "CHANGES_REQUESTED")
    .map((review): Feedback => {
      const { login, insider } = authorOf(review);
      // A private member of an organisation shows as an outsider.
      return {
        id: review.id,
        kind: "changes",
        author: { login, insider: insider || review.authorCanPushToRepository },
      };
    });
  const threads = openThreadsOf(node).flatMap((id): Feedback[] => {
    const author = openers.get(id);
    return author ? [{ id, kind: "thread", author }] : [];
  });
  return [...requests, ...threads];
}

function mergeabilityOf(node: Node, hidden: boolean, openers: ReadonlyMap<string, Author>): Mergeability {
  const events = nodesOf(node.timelineItems);
  const timeOf = (type: string) => {
    const event = events.findLast(({ __typename }) => __typename === type);
    return event && Date.parse(event.createdAt);
  };
  const head = nodesOf(node.commits)[0]?.commit;
  const parents = nodesOf(head?.parents);
  const merge = MERGE_STATES[node.mergeable] ?? MERGE_STATES[node.mergeStateStatus] ?? "possible";
  return {
    node: node.id,
    state: node.state.toLowerCase() as Mergeability["state"],
    draft: node.isDraft,
    madeDraft: node.isDraft && events.some(({ __typename }) => __typename === "ConvertToDraftEvent"),
    draftAt: timeOf("ConvertToDraftEvent"),
    readyAt: timeOf("ReadyForReviewEvent"),
    sha: node.headRefOid,
    headAt: head ? Date.parse(head.committedDate) : 0,
    mergedFrom: parents.length > 1 ? parents[0]?.oid : undefined,
    base: node.baseRefName,
    baseSha: node.baseRef?.target?.oid ?? "",
    defaultBranch: node.repository.defaultBranchRef?.name,
    checks: headChecksOf(node, merge, hidden),
    baseChecks: checksOf(node.baseRef?.target ?? {}),
    merge,
    needsApproval: node.reviewDecision === "REVIEW_REQUIRED" || node.reviewDecision === "CHANGES_REQUESTED",
    feedback: feedbackOf(node, openers),
    queue: node.isInMergeQueue ? "queued" : node.isMergeQueueEnabled ? "outside" : "none",
  };
}

/** The Platform's read of whether pull requests can be merged. */
export function mergeabilityRead(transport: Transport): Platform["mergeability"] {
  /** Who opened each thread, which never changes. */
  const openers = new Map<string, Author>();

  async function learnOpeners(call: Call, threads: readonly string[]): Promise<void> {
    const found = await inBatches(
      transport,
      call,
      threads.filter((id) => !openers.has(id)),
      PAGE,
      (ids) => ({ query: OPENERS, variables: { ids }, expected: isAbsent }),
      (data: { nodes: ({ id: string; comments: Page<AuthoredNode> } | null)[] }) => nodesOf(data),
    );
    for (const { id, comments } of found)
      for (const first of nodesOf(comments)) openers.set(id, authorOf(first));
  }

  return async (call, repo, numbers) => {
    let hidden = false;
    const expected = (error: GraphqlError) => {
      hidden ||= isHiddenCheck(error) && Boolean(error.path?.includes("rollup"));
      return isHiddenCheck(error);
    };
    const nodes = await forEachKey(
      transport,
      call,
      repo,
      numbers,
      { ...QUERY, expected },
      (node: Node | null, number) => {
        if (!node) throw outage(`it shows no pull request #${number}`);
        return node;
      },
    );
    await learnOpeners(call, nodes.flatMap(openThreadsOf));
    return nodes.map((node) => mergeabilityOf(node, hidden, openers));
  };
}

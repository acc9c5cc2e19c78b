import type { Mergeability } from "../../core/claims/landing.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { type GraphqlError, outage } from "./failures.ts";
import { type Connection, type EachKey, forEachKey, nodesOf } from "./paging.ts";
import type { Transport } from "./transport.ts";

const QUERY: EachKey = {
  operation: "Mergeability",
  keyType: "Int",
  field: `pullRequest(number: $key) {
    id state isDraft headRefOid baseRefName repository { defaultBranchRef { name } }
    mergeable mergeStateStatus statusCheckRollup { state }
    timelineItems(itemTypes: [CONVERT_TO_DRAFT_EVENT, READY_FOR_REVIEW_EVENT], last: 2) {
      nodes { __typename ... on ReadyForReviewEvent { createdAt } }
    }
  }`,
};

interface Node {
  id: string;
  state: string;
  isDraft: boolean;
  headRefOid: string;
  baseRefName: string;
  repository: { defaultBranchRef: { name: string } | null };
  mergeable: string;
  mergeStateStatus: string;
  statusCheckRollup: { state: string } | null;
  /** The two kinds take turns, so the last two hold the latest of each. */
  timelineItems: Connection<{ __typename: string; createdAt?: string }>;
}

const CHECKS: Record<string, Mergeability["checks"]> = {
  SUCCESS: "success",
  FAILURE: "failure",
  ERROR: "failure",
};
const OBSTACLES: Record<string, Mergeability["merge"]> = {
  CONFLICTING: "conflict",
  UNKNOWN: "unknown",
  BEHIND: "behind",
  BLOCKED: "blocked",
};

const isHiddenRollup = ({ type, path }: GraphqlError) =>
  type === "FORBIDDEN" && Boolean(path?.includes("statusCheckRollup"));

/** Without a rollup the merge state must do, and it cannot tell a failed check from a running one. */
function checksOf({ statusCheckRollup, mergeStateStatus }: Node, hidden: boolean): Mergeability["checks"] {
  if (statusCheckRollup) return CHECKS[statusCheckRollup.state] ?? "pending";
  const doubtful = hidden
    ? !["CLEAN", "HAS_HOOKS"].includes(mergeStateStatus)
    : mergeStateStatus === "UNSTABLE";
  return doubtful ? "pending" : "none";
}

function mergeabilityOf(node: Node, hidden: boolean): Mergeability {
  const events = nodesOf(node.timelineItems);
  const readyAt = events.findLast(({ __typename }) => __typename === "ReadyForReviewEvent")?.createdAt;
  return {
    node: node.id,
    state: node.state.toLowerCase() as Mergeability["state"],
    draft: node.isDraft,
    madeDraft: node.isDraft && events.some(({ __typename }) => __typename === "ConvertToDraftEvent"),
    readyAt: readyAt === undefined ? undefined : Date.parse(readyAt),
    sha: node.headRefOid,
    base: node.baseRefName,
    defaultBranch: node.repository.defaultBranchRef?.name,
    checks: checksOf(node, hidden),
    merge: OBSTACLES[node.mergeable] ?? OBSTACLES[node.mergeStateStatus] ?? "possible",
  };
}

/** The Platform's read of whether pull requests can be merged. */
export function mergeabilityRead(transport: Transport): Platform["mergeability"] {
  return (call, repo, numbers) => {
    // The rollup takes permissions of its own, which a token that can merge may lack.
    let hidden = false;
    const expected = (error: GraphqlError) => {
      hidden ||= isHiddenRollup(error);
      return isHiddenRollup(error);
    };
    return forEachKey(transport, call, repo, numbers, { ...QUERY, expected }, (node: Node | null, number) => {
      if (!node) throw outage(`it shows no pull request #${number}`);
      return mergeabilityOf(node, hidden);
    });
  };
}

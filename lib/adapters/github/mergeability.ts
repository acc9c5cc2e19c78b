import type { Mergeability } from "../../core/run/landing.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { type GraphqlError, outage } from "./failures.ts";
import { type EachKey, forEachKey } from "./paging.ts";
import type { Transport } from "./transport.ts";

const QUERY: EachKey = {
  operation: "Mergeability",
  keyType: "Int",
  field: `pullRequest(number: $key) {
    id state isDraft headRefOid mergeable mergeStateStatus statusCheckRollup { state } autoMergeRequest { enabledAt }
  }`,
};

interface Node {
  id: string;
  state: string;
  isDraft: boolean;
  headRefOid: string;
  mergeable: string;
  mergeStateStatus: string;
  statusCheckRollup: { state: string } | null;
  autoMergeRequest: object | null;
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

/** The Platform's read of whether a pull request can be merged. */
export function mergeabilityRead(transport: Transport): Platform["mergeability"] {
  return async (repo, number) => {
    // The rollup takes permissions of its own, which a token that can merge may lack.
    let hidden = false;
    const expected = (error: GraphqlError) => {
      hidden ||= isHiddenRollup(error);
      return isHiddenRollup(error);
    };
    const [node] = await forEachKey(
      transport,
      repo,
      [number],
      { ...QUERY, expected },
      (node: Node | null) => node,
    );
    if (!node) throw outage(`it shows no pull request #${number}`);
    return {
      node: node.id,
      state: node.state.toLowerCase() as Mergeability["state"],
      draft: node.isDraft,
      sha: node.headRefOid,
      checks: checksOf(node, hidden),
      merge: OBSTACLES[node.mergeable] ?? OBSTACLES[node.mergeStateStatus] ?? "possible",
      autoMerge: node.autoMergeRequest !== null,
    };
  };
}

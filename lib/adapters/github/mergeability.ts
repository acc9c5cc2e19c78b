import type { Mergeability } from "../../core/run/landing.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { outage } from "./failures.ts";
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

/** The Platform's read of whether a pull request can be merged. */
export function mergeabilityRead(transport: Transport): Platform["mergeability"] {
  return async (repo, number) => {
    const [node] = await forEachKey(transport, repo, [number], QUERY, (node: Node | null) => node);
    if (!node) throw outage(`it shows no pull request #${number}`);
    return {
      node: node.id,
      state: node.state.toLowerCase() as Mergeability["state"],
      draft: node.isDraft,
      sha: node.headRefOid,
      checks: node.statusCheckRollup ? (CHECKS[node.statusCheckRollup.state] ?? "pending") : "none",
      merge: OBSTACLES[node.mergeable] ?? OBSTACLES[node.mergeStateStatus] ?? "possible",
      autoMerge: node.autoMergeRequest !== null,
    };
  };
}

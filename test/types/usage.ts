// Each @ts-expect-error is itself an error if the line below it compiles.

import { Octokit } from "@octokit/core";
import { pacedOctokit } from "../../lib/adapters/paced-octokit.ts";
import { FleetgateError, isFleetgateError } from "../../lib/core/errors.ts";
import type { Action, Stroke } from "../../lib/core/strokes/op.ts";

export const paced = new (Octokit.plugin(pacedOctokit))({ auth: "token" }).request("GET /user");

export const stroke: Stroke = {
  actions: [
    { op: "issue_create", as: "spec", title: "Refunds", labels: ["spec"] },
    { op: "comment", repo: "acme/api", issue: "$spec", body: "Hello" },
    { op: "issue_patch", issue: 1, state: "closed", stateReason: "not_planned" },
  ],
};

export const faulty: Action[] = [
  // @ts-expect-error: no such op
  { op: "coment", issue: 1, body: "Hello" },
  // @ts-expect-error: no body
  { op: "comment", issue: 1 },
  // @ts-expect-error: a field of another op
  { op: "comment", issue: 1, body: "Hello", title: "Hi" },
  // @ts-expect-error: not a list
  { op: "labels_add", issue: 1, labels: "bug" },
  // @ts-expect-error: not one of the choices
  { op: "issue_patch", issue: 1, state: "done" },
  // @ts-expect-error: nothing to change
  { op: "issue_patch", issue: 1 },
  // @ts-expect-error: it creates nothing to name
  { op: "pr_ready", pr: 1, as: "ready" },
];

export function read(error: unknown): number | string | undefined {
  if (isFleetgateError(error, "gate-closed")) {
    // @ts-expect-error: a fact of another code
    error.details.retryAt;
    return error.details.gate?.cap;
  }
  if (isFleetgateError(error, "claim-lost")) return error.details.claim satisfies string;
  if (isFleetgateError(error, "store-unavailable", "pace-unrecorded")) return Number(error.details.passing);
  if (!isFleetgateError(error)) return undefined;
  // @ts-expect-error: the code is not known yet
  error.details.claim;
  return error.details.results?.[0]?.status;
}

// @ts-expect-error: no such code
isFleetgateError(null, "gate-shut");
// @ts-expect-error: a fact of the wrong type
new FleetgateError("throttled", "Too soon", "Wait.", { retryAt: 5 });
// @ts-expect-error: it must name its Claim
new FleetgateError("claim-lost", "Lost", "Stop.");

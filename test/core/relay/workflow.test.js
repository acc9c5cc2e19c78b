import t from "tap";
import { secretsFor, WORKFLOW_PATH, workflowOf } from "../../../lib/core/relay/workflow.ts";
import { PINNED } from "../../support/relay.js";
import { expected } from "../examples.js";

const plain = { package: PINNED, senders: ["*"], repos: [], app: false, redis: false };
const full = { ...plain, senders: ["ann", "ci[bot]"], repos: ["a/b", "a/c"], app: true, redis: true };

t.test("the workflow serves its own repository with a stored token, or a list as an App", async (t) => {
  t.equal(WORKFLOW_PATH, ".github/workflows/fleetgate-relay.yml");
  t.equal(workflowOf(plain), expected("relay-token.yml"));
  t.equal(workflowOf(full), expected("relay-app.yml"));
});

t.test("the owner is told of each secret that the workflow reads", async (t) => {
  const permissions =
    "(Issues, Pull requests and Contents: write; Actions: read, or write if Strokes start or rerun workflows)";
  t.strictSame(secretsFor(plain), [`The secret FLEETGATE_TOKEN: the fleet's token ${permissions}.`]);
  t.strictSame(secretsFor(full), [
    `A GitHub App ${permissions}, installed on the repositories served: its id in the variable FLEETGATE_APP_ID, its key in the secret FLEETGATE_APP_KEY.`,
    "The secret FLEETGATE_STORE: the fleet's redis:// URL.",
  ]);
});

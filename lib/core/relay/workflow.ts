import { JOB_TIMEOUT_MS } from "../pace/budget.ts";
import { MINUTE_MS } from "../time.ts";
import { EVENT_TYPE } from "./payload.ts";
import type { Service } from "./senders.ts";

/** The workflow's file name, by which senders find it. */
export const WORKFLOW_FILE = "fleetgate-relay.yml";

/** Where it goes, from the repository's root. */
export const WORKFLOW_PATH: string = `.github/workflows/${WORKFLOW_FILE}`;

/** The choices in a Relay's workflow. */
export interface WorkflowSettings extends Service {
  /** What npm installs: a git URL with a commit. */
  readonly package: string;
  /** Write as a GitHub App, in place of a stored token. */
  readonly app: boolean;
  /** The fleet's store is Redis, whose URL is a secret. */
  readonly redis: boolean;
}

const expression = (text: string) => `\${{ ${text} }}`;

/** What the repository's owner must set up before the workflow can run. */
export function secretsFor({ app, redis }: WorkflowSettings): string[] {
  // A run that starts late reads its own record, to learn whether its sender is still waiting.
  const permissions =
    "Issues, Pull requests and Contents: write; Actions: read, or write if Strokes start or rerun workflows";
  return [
    app
      ? `A GitHub App (${permissions}), installed on the repositories served: its id in the variable FLEETGATE_APP_ID, its key in the secret FLEETGATE_APP_KEY.`
      : `The secret FLEETGATE_TOKEN: the fleet's token (${permissions}).`,
    ...(redis ? ["The secret FLEETGATE_STORE: the fleet's redis:// URL."] : []),
  ];
}

/** The Relay's workflow. The payload reaches the executor as a file, and no shell ever sees it. */
export function workflowOf({ package: pinned, senders, repos, app, redis }: WorkflowSettings): string {
  const appToken = `      - uses: actions/create-github-app-token@v2
        id: app
        with:
          app-id: ${expression("vars.FLEETGATE_APP_ID")}
          private-key: ${expression("secrets.FLEETGATE_APP_KEY")}
          owner: ${expression("github.repository_owner")}
`;
  return `# Executes the Strokes that "fleetgate write --relay" sends. Written by "fleetgate relay install".
name: fleetgate relay
run-name: fleetgate ${expression("github.event.client_payload.dispatchId")} ${expression("github.event.client_payload.requestId")}

on:
  repository_dispatch:
    types: [${EVENT_TYPE}]

permissions:
  contents: read

# One at a time, in order, with none dropped. Enterprise Server rejects "queue": remove that line there.
concurrency:
  group: fleetgate-relay
  queue: max

jobs:
  execute:
    runs-on: ubuntu-latest
    # Senders derive their budget from this, so do not change it.
    timeout-minutes: ${JOB_TIMEOUT_MS / MINUTE_MS}
    steps:
      - uses: actions/checkout@v4
        with:
          sparse-checkout: /fleetgate.json
          sparse-checkout-cone-mode: false
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install fleetgate, with no secret in reach
        run: npm install --prefix "$RUNNER_TEMP/relay" "$PACKAGE"
        env:
          PACKAGE: ${JSON.stringify(pinned)}
${app ? appToken : ""}      - name: Execute the Stroke
        run: |
          "$RUNNER_TEMP/relay/node_modules/.bin/fleetgate" relay execute
        env:
          GH_TOKEN: ${expression(app ? "steps.app.outputs.token" : "secrets.FLEETGATE_TOKEN")}
          FLEETGATE_STORE: ${redis ? expression("secrets.FLEETGATE_STORE") : "github"}
          # Who is served ("*": all who can write to what they touch), and where.
          FLEETGATE_RELAY_SENDERS: ${JSON.stringify(senders.join(","))}
          FLEETGATE_RELAY_REPOS: ${repos.length > 0 ? JSON.stringify(repos.join(",")) : expression("github.repository")}
`;
}

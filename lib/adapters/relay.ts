import { up } from "empathic/find";
import * as v from "valibot";
import manifest from "../../package.json" with { type: "json" };
import { FleetgateError } from "../core/errors.ts";
import type { RelayOutcome } from "../core/relay/outcome.ts";
import { secretsFor, WORKFLOW_PATH, workflowOf } from "../core/relay/workflow.ts";
import type { DryRun } from "../shell/context.ts";
import { executeRelay } from "../shell/relay/execute.ts";
import { list, matching, repository, validate } from "../shell/validate.ts";
import type { Connection } from "./connect.ts";
import type { Host } from "./host/environment.ts";
import { jsonOf, readText } from "./host/files.ts";
import { readInput } from "./host/input.ts";
import { type InstalledFile, type InstallOptions, installFile } from "./host/install.ts";

/** The choices in a Relay's workflow. */
export interface RelayInstallOptions extends InstallOptions {
  /** A git URL that ends in `#COMMIT`. Default: the one in the project's `package-lock.json`. */
  readonly package?: string;
  /** Default: everyone who can write to the repositories that they touch. */
  readonly senders?: readonly string[];
  /** Default: the workflow's own. */
  readonly repos?: readonly string[];
  /** Write as a GitHub App, in place of a stored token. */
  readonly app?: boolean;
}

/** The workflow that was written, and what must still be set up. */
export interface RelayInstallReport {
  readonly files: readonly InstalledFile[];
  readonly package: string;
  readonly setUp: readonly string[];
}

const PIN_IT =
  'Pass --package "git+https://HOST/OWNER/fleetgate.git#COMMIT", with a full commit and no password. A name on npm is refused, as this project owns none.';

const settingsSchema = v.object({
  // What the workflow installs is handed the fleet's token, and a name gets whatever its owner has published.
  package: matching(/^(github:|git\+(https:\/\/|ssh:\/\/git@|file:\/\/))[\w./:~-]+#[\da-f]{40}$/, PIN_IT),
  senders: v.optional(list(matching(/^(\*|[\w-]+(\[bot\])?)$/, "Write a login.")), ["*"]),
  repos: v.optional(list(repository), []),
  app: v.optional(v.boolean(), false),
});

/** The git commit from which the project has installed fleetgate. */
function ownPackage({ cwd }: Host): string {
  const path = up("package-lock.json", { cwd });
  const lock = (path ? jsonOf(readText(path), path) : {}) as {
    packages?: Record<string, { resolved?: string }>;
  };
  const resolved = lock.packages?.[`node_modules/${manifest.name}`]?.resolved;
  if (!resolved?.startsWith("git+")) {
    const message = "The Relay installs fleetgate from git, and no package-lock.json here names the commit";
    throw new FleetgateError("invalid-input", message, PIN_IT);
  }
  // A runner has no SSH key.
  return resolved.replace("git+ssh://git@", "git+https://");
}

/** Writes the Relay's workflow, offline. */
export function installRelay(
  { host, config }: Connection,
  options: RelayInstallOptions = {},
): RelayInstallReport {
  const given = validate(
    settingsSchema,
    { ...options, package: options.package ?? ownPackage(host) },
    "The Relay",
  );
  const settings = { ...given, redis: config.store.startsWith("redis") };
  return {
    files: [installFile(host, WORKFLOW_PATH, workflowOf(settings), options)],
    package: settings.package,
    setUp: secretsFor(settings),
  };
}

/** Executes the dispatch that started this run: `event`, else that in `GITHUB_EVENT_PATH`. */
export async function executeOnRunner(
  context: Connection,
  { event, dryRun }: DryRun & { event?: unknown } = {},
): Promise<RelayOutcome> {
  const {
    GITHUB_EVENT_PATH: path,
    GITHUB_RUN_ID,
    FLEETGATE_RELAY_SENDERS = "*",
    FLEETGATE_RELAY_REPOS = context.repo(),
  } = context.host.env;
  if (event === undefined && !path) {
    throw new FleetgateError(
      "invalid-input",
      "GITHUB_EVENT_PATH is not set",
      'This command is for the workflow that "fleetgate relay install" writes.',
    );
  }
  const words = (text: string) => text.split(/[\s,]+/).filter(Boolean);
  const dispatch = {
    event: event ?? jsonOf(await readInput(context.host.cwd, String(path)), String(path)),
    service: { senders: words(FLEETGATE_RELAY_SENDERS), repos: words(FLEETGATE_RELAY_REPOS) },
    runId: Number(GITHUB_RUN_ID) || undefined,
  };
  return executeRelay(context, dispatch, { dryRun });
}

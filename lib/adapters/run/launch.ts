import fs from "node:fs";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import type { Job } from "../../shell/run/agent.ts";
import type { Connection } from "../connect.ts";
import { withOnPath } from "../host/environment.ts";
import { makeFolderFor } from "../host/folders.ts";
import { ghRepoFor } from "../host/remotes.ts";
import { fleetVariables } from "../proxy/fleet-proxy.ts";
import { worktreeEnvironment } from "./job-environment.ts";
import { type Fences, withJobProxy } from "./job-proxy.ts";
import { writeLauncher } from "./launcher.ts";
import { logPath } from "./logs.ts";
import { runInGroup } from "./process-group.ts";
import { collectUsage, usagePath } from "./usage-file.ts";

/** The statuses with which a shell says that it could not start a program. */
const NOT_STARTED: Readonly<Record<number, string>> = {
  126: "a program that it names is not executable",
  127: "a program that it names was not found",
};

/** How one of a Job's commands differs from the others. */
export interface LaunchOptions extends Fences {
  /** Whether it runs behind a Proxy. */
  readonly proxy: boolean;
  /** What `fleetgate` on the PATH starts. */
  readonly launcher?: readonly string[];
  /** Default: the Job's log. */
  readonly log?: string;
  /** Default: `log`. */
  readonly stdoutPath?: string;
  /** The checkout that the worktrees belong to, else the working folder. */
  readonly checkout: string;
  /** Whether it is told so, in `FLEETGATE_CHECKOUT`. */
  readonly seesCheckout?: boolean;
}

/** The variables of one of a Job's commands, were there no Proxy. */
export function environmentOf(context: Connection, job: Job, options: LaunchOptions): NodeJS.ProcessEnv {
  const { host } = context;
  const inherited = job.cwd ? worktreeEnvironment(host.env, options.checkout, job.cwd) : host.env;
  const env = {
    ...(options.launcher ? withOnPath(inherited, writeLauncher(context, options.launcher)) : inherited),
    PWD: job.cwd ?? host.cwd,
    // Calls of fleetgate from inside the worktree must reach the same fleet.
    GH_REPO: ghRepoFor(host, context.repo()),
    ...fleetVariables(context),
    FLEETGATE_TICKET: String(job.ticket.number),
    FLEETGATE_CLAIM: job.claim,
    FLEETGATE_BRANCH: job.branch,
    FLEETGATE_BASE: job.base,
    FLEETGATE_BRIEF: logPath(context, job.claim, "md"),
    FLEETGATE_USAGE: usagePath(context, job),
    FLEETGATE_CHECKOUT: options.seesCheckout ? options.checkout : undefined,
  };
  return Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
}

/** Runs one of a Job's commands. The brief reaches it as a file and on stdin, never through a shell. */
export async function launch(
  context: Connection,
  job: Job,
  argv: readonly string[],
  options: LaunchOptions,
): Promise<number> {
  const { log = logPath(context, job.claim) } = options;
  const brief = logPath(context, job.claim, "md");
  makeFolderFor(log);
  fs.writeFileSync(brief, job.brief);
  const direct = environmentOf(context, job, options);
  const stdio = [
    fs.openSync(brief, "r"),
    fs.openSync(options.stdoutPath ?? log, "a+"),
    fs.openSync(log, "a+"),
  ] as const;
  try {
    return await withJobProxy(context, job, { ...options, env: () => direct }, async (proxy) => {
      const env = options.proxy ? (await proxy()).env : direct;
      return runInGroup(argv, { cwd: job.cwd ?? context.host.cwd, env, stdio, signal: job.signal });
    });
  } finally {
    for (const descriptor of stdio) fs.closeSync(descriptor);
    collectUsage(context, job);
  }
}

/** Runs a line in the shell. That it cannot start is no fault of the Ticket, and is thrown with `cannotStart`. */
export async function launchLine(
  context: Connection,
  job: Job,
  { role, line, ...options }: LaunchOptions & { role: "setup" | "test" | "verify"; line: string },
): Promise<number> {
  const { log = logPath(context, job.claim) } = options;
  const cannotStart = (why: string, options?: ErrorOptions) =>
    new FleetgateError(
      "invalid-input",
      `The ${role} command could not start: ${why}`,
      `Correct it, and run again. A script that it names must be executable, and committed if it runs in a worktree. See ${log}`,
      { cannotStart: true, log },
      options,
    );
  const exit = await launch(context, job, ["/bin/sh", "-c", line], options).catch((error) => {
    throw job.signal.aborted ? error : cannotStart(messageOf(error), { cause: error });
  });
  if (NOT_STARTED[exit]) throw cannotStart(`${NOT_STARTED[exit]} (status ${exit})`);
  return exit;
}

import { dirname, join } from "node:path";
import { up } from "empathic/find";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { JobReport } from "../../core/run/report.ts";
import { type RunOptions, type RunReport, run } from "../../shell/run/run.ts";
import type { Connection } from "../connect.ts";
import { remoteFor } from "../host/remotes.ts";
import { stateFolder } from "../setup.ts";
import { agentOf, type Commands } from "./commands.ts";
import { logPath } from "./logs.ts";
import { createWorktrees } from "./worktrees.ts";

/** The options of a Run, on a host. */
export interface HostRunOptions extends Omit<RunOptions, keyof Commands>, Commands {
  /** Whether each Job gets a git worktree, in a checkout of the repository. Default: true. */
  readonly worktrees?: boolean;
}

/** What a Run did. If it ends in an error, the error's `details` hold the same fields. */
export interface HostRunReport extends Omit<RunReport, "tickets"> {
  /** Each Ticket's last attempt, by number. `log` is the path of what a `command` printed. */
  readonly tickets: readonly (JobReport & { readonly log?: string })[];
}

/** Starts a Run whose steps may be commands. */
export async function runOnHost(context: Connection, options: HostRunOptions): Promise<HostRunReport> {
  const running = runInCheckout(context, { ...options, ...agentOf(context, options) } as RunOptions, options);
  if (!options.command) return running;
  const withLogs = (tickets: readonly JobReport[]) =>
    tickets.map((ticket) => ({ ...ticket, log: logPath(context, ticket.claim) }));
  try {
    const report = await running;
    return { ...report, tickets: withLogs(report.tickets) };
  } catch (error) {
    if (isFleetgateError(error) && error.details.tickets)
      Object.assign(error.details, { tickets: withLogs(error.details.tickets as JobReport[]) });
    throw error;
  }
}

/** Starts a Run, with worktrees if the working folder is in a checkout, which must then be one of the repository. */
async function runInCheckout(
  context: Connection,
  options: RunOptions,
  { worktrees }: HostRunOptions,
): Promise<RunReport> {
  const { host } = context;
  const checkout = worktrees === false ? undefined : up(".git", { cwd: host.cwd });
  if (!checkout) return run(context, options);
  const remote = remoteFor(host, context.repo());
  if (!remote) {
    throw new FleetgateError(
      "no-repository",
      `The checkout in ${dirname(checkout)} has no remote for ${context.repo()}, so its Jobs can have no worktrees`,
      'Start the Run in a checkout of that repository, or correct the remote with "git remote set-url". In the checkout of a fork, add it with "git remote add upstream". To let agents work in this very folder, pass --no-worktrees (in a program, worktrees: false).',
    );
  }
  const root = join(
    stateFolder(host),
    "worktrees",
    `${context.repo()}-${context.digest(checkout).slice(0, 8)}`,
  );
  // Behind a Proxy the fleet's token is a placeholder, and git has that Proxy's credentials already.
  const fleet = (await context.outerProxy()) ? undefined : context;
  return run(context, options, createWorktrees(host, remote, root, fleet));
}

import { join } from "node:path";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { JobReport } from "../../core/run/report.ts";
import type { RunReport } from "../../core/run/summary.ts";
import type { Workspaces } from "../../shell/ports/workspaces.ts";
import type { Several } from "../../shell/repos.ts";
import type { RunOptions } from "../../shell/run/options.ts";
import { run, type Tools } from "../../shell/run/run.ts";
import type { Connection } from "../connect.ts";
import { checkoutAround } from "../host/folders.ts";
import { remoteFor } from "../host/remotes.ts";
import { worktreesFolder } from "./agent-branch.ts";
import { credentialsOf, findCheckout } from "./checkouts.ts";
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
  /** Each Ticket's last attempt, by repository and number. `log` is the path of what a `command` printed. */
  readonly tickets: readonly (JobReport & { readonly log?: string })[];
}

async function worktreesIn(context: Connection, checkout: string): Promise<Workspaces> {
  const repo = context.repo();
  const host = { ...context.host, cwd: checkout };
  const remote = remoteFor(host, repo);
  if (!remote) {
    throw new FleetgateError(
      "no-repository",
      `The checkout in ${checkout} has no remote for ${repo}, so its Jobs can have no worktrees`,
      'Start the Run in a checkout of that repository, name one under "repos" in fleetgate.json, or correct the remote with "git remote set-url". In the checkout of a fork, add it with "git remote add upstream". To let agents work in this very folder, pass --no-worktrees (in a program, worktrees: false).',
    );
  }
  const name = `${repo}-${context.digest(join(checkout, ".git")).slice(0, 8)}`;
  const root = join(worktreesFolder(context.host), name);
  return createWorktrees(host, remote, root, await credentialsOf(context));
}

/** Starts a Run whose steps may be commands, and whose Jobs get worktrees. */
export async function runOnHost(
  contexts: Several<Connection>,
  options: HostRunOptions,
): Promise<HostRunReport> {
  const [first] = contexts;
  const { command, worktrees } = options;
  // A program that has no checkout at all may have no use for git, and gets no clone unless it asks.
  const usesGit =
    command ?? worktrees ?? checkoutAround(first.host.cwd) ?? Object.keys(first.config.repos)[0];
  const clones = contexts.length > 1 && Boolean(usesGit);

  async function toolsFor(context: Connection): Promise<Tools> {
    const checkout =
      worktrees === false ? undefined : await findCheckout(context, { clones, dryRun: options.dryRun });
    return {
      agent: { ...agentOf(context, options, checkout), land: options.land },
      workspaces: checkout === undefined ? undefined : await worktreesIn(context, checkout),
    };
  }

  const running = run(contexts, { ...options, ...agentOf(first, options) } as RunOptions, toolsFor);
  if (!command) return running;
  const withLogs = (tickets: readonly JobReport[]) =>
    tickets.map((ticket) => ({
      ...ticket,
      log: logPath({ ...first, repo: () => ticket.repo }, ticket.claim),
    }));
  try {
    const report = await running;
    return { ...report, tickets: withLogs(report.tickets) };
  } catch (error) {
    if (isFleetgateError(error) && error.details.tickets)
      Object.assign(error.details, { tickets: withLogs(error.details.tickets as JobReport[]) });
    throw error;
  }
}

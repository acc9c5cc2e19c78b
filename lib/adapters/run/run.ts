import { dirname, join } from "node:path";
import { up } from "empathic/find";
import { FleetgateError } from "../../core/errors.ts";
import { type RunOptions, type RunReport, run } from "../../shell/run/run.ts";
import type { Connection } from "../connect.ts";
import { remoteFor } from "../host/remotes.ts";
import { stateFolder } from "../setup.ts";
import { createWorktrees } from "./worktrees.ts";

/** The options of a Run, on a host. */
export interface HostRunOptions extends RunOptions {
  /** Whether each Job gets a git worktree, in a checkout of the repository. Default: true. */
  readonly worktrees?: boolean;
}

/** Starts a Run, with worktrees if the working folder is in a checkout, which must then be one of the repository. */
export async function runOnHost(context: Connection, options: HostRunOptions): Promise<RunReport> {
  const { host } = context;
  const checkout = options.worktrees === false ? undefined : up(".git", { cwd: host.cwd });
  if (!checkout) return run(context, options);
  const remote = remoteFor(host, context.repo());
  if (!remote) {
    throw new FleetgateError(
      "no-repository",
      `The checkout in ${dirname(checkout)} has no remote for ${context.repo()}, so its Jobs can have no worktrees`,
      'Start the Run in a checkout of that repository, or correct the remote with "git remote set-url". To let agents work in this very folder, pass --no-worktrees (in a program, worktrees: false).',
    );
  }
  const root = join(
    stateFolder(host),
    "worktrees",
    `${context.repo()}-${context.digest(checkout).slice(0, 8)}`,
  );
  return run(context, options, createWorktrees(host, remote, root));
}

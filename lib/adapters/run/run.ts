import { join } from "node:path";
import { up } from "empathic/find";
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

/** Starts a Run, with worktrees if the working folder is in a checkout of the repository. */
export async function runOnHost(context: Connection, options: HostRunOptions): Promise<RunReport> {
  const { host } = context;
  const checkout = options.worktrees === false ? undefined : up(".git", { cwd: host.cwd });
  const remote = checkout && remoteFor(host, context.repo());
  if (!checkout || !remote) return run(context, options);
  const root = join(
    stateFolder(host),
    "worktrees",
    `${context.repo()}-${context.digest(checkout).slice(0, 8)}`,
  );
  return run(context, options, createWorktrees(host, remote, root));
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { x } from "tinyexec";
import type { Workspace, Workspaces } from "../../shell/ports/workspaces.ts";
import type { Host } from "../host/environment.ts";

const GIT_TIMEOUT_MS = 600_000;

/** Git worktrees of the checkout around `host.cwd`, kept under `root`. Nothing unpushed is ever removed. */
export function createWorktrees(host: Host, remote: string, root: string): Workspaces {
  // Git takes locks that its own parallel commands would trip over.
  const oneAtATime = pLimit(1);
  const env = { ...host.env, GIT_TERMINAL_PROMPT: "0" };

  async function git(cwd: string, ...args: string[]): Promise<string> {
    const options = {
      nodePath: false,
      inheritEnv: false,
      nodeOptions: { cwd, env, timeout: GIT_TIMEOUT_MS },
    };
    const { exitCode, stdout, stderr } = await x("git", args, options);
    if (exitCode !== 0) throw new Error(`git ${args[0]}: ${stderr.trim().replace(/\/\/\S*@/g, "//")}`);
    return stdout.trim();
  }
  const succeeds = (cwd: string, ...args: string[]) =>
    git(cwd, ...args).then(
      () => true,
      () => false,
    );
  const tracking = (branch: string) => `refs/remotes/${remote}/${branch}`;
  const fetch = (branch: string) =>
    git(host.cwd, "fetch", "--quiet", "--no-tags", remote, `+refs/heads/${branch}:${tracking(branch)}`);

  /** The folder in which `branch` is checked out, which an earlier Run may have put anywhere. */
  async function folderOf(branch: string): Promise<string | undefined> {
    const records = (await git(host.cwd, "worktree", "list", "--porcelain")).split("\n\n").slice(1);
    return /^worktree (.*)/.exec(
      records.find((record) => record.split("\n").includes(`branch refs/heads/${branch}`)) ?? "",
    )?.[1];
  }

  async function open(number: number, branch: string, base: string): Promise<Workspace> {
    // Once more, in case an agent was fetching too.
    await fetch(base).catch(() => fetch(base));
    const pushed = await fetch(branch).then(
      () => true,
      () => false,
    );

    const own = join(root, String(number));
    const listed = await folderOf(branch);
    const folder = listed && existsSync(listed) ? listed : own;
    if (!existsSync(folder)) {
      const known = await succeeds(host.cwd, "show-ref", "--verify", `refs/heads/${branch}`);
      const start = known
        ? [folder, branch]
        : ["--no-track", "-b", branch, folder, tracking(pushed ? branch : base)];
      // Forced only over the record of a folder that has been deleted.
      await git(host.cwd, "worktree", "add", "--quiet", ...(listed ? ["--force"] : []), ...start);
    }
    // Only ever forward: what has diverged is the agent's to merge.
    for (const ref of pushed ? [branch, base] : [base])
      await succeeds(folder, "merge", "--ff-only", "--quiet", tracking(ref));

    return {
      folder,
      commit: async () =>
        (await git(folder, "status", "--porcelain", "--untracked-files=no"))
          ? undefined
          : git(folder, "rev-parse", "HEAD"),
      close: (merged) =>
        oneAtATime(async () => {
          const unpushed = await git(
            folder,
            "rev-list",
            "-1",
            "HEAD",
            `refs/heads/${branch}`,
            "--not",
            "--remotes",
            ...(merged ? [merged] : []),
            "--",
          );
          // Git itself refuses to remove one with changed or untracked files.
          if (unpushed || folder !== own || !(await succeeds(host.cwd, "worktree", "remove", folder))) return;
          await git(host.cwd, "branch", "-D", branch);
        }),
    };
  }

  return { open: (...args) => oneAtATime(open, ...args) };
}

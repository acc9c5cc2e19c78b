import fs from "node:fs";
import { dirname, join } from "node:path";
import pLimit from "p-limit";
import { ownerOf } from "../../core/names.ts";
import { type BranchState, chooseWorktree } from "../../core/run/worktree.ts";
import type { Workspace, WorkspaceRequest, Workspaces } from "../../shell/ports/workspaces.ts";
import type { CredentialNeeds } from "../git/credentials.ts";
import type { Host } from "../host/environment.ts";
import { forkRemoteFor } from "../host/remotes.ts";
import { createGit, inSubmodules, linesOf } from "./git.ts";
import { hideUntracked, restoreUntracked } from "./untracked.ts";

/** Empty files in a worktree's own git folder, so that they go when it does. */
const MARKS = { made: "fleetgate-made", setUp: "fleetgate-set-up" };
/** Where git notes the branch of a worktree that is detached for a rebase. */
const REBASE_NOTES = ["rebase-merge/head-name", "rebase-apply/head-name"];

/** How the name of a fork's remote starts, in a checkout that had none. */
const FORK_REMOTE = "fleetgate-fork";

const local = (branch: string) => `refs/heads/${branch}`;
const tracking = (remote: string, branch: string) => `refs/remotes/${remote}/${branch}`;
/** The ref that remembers where a Run left a branch. One that is elsewhere has been moved by a person. */
const leftRef = (branch: string) => `refs/fleetgate-left/${branch}`;

/** Git worktrees of the checkout around `host.cwd`, kept under `root`. Nothing unpushed is ever removed. */
export function createWorktrees(
  host: Host,
  baseRemote: string,
  root: string,
  fleet?: CredentialNeeds,
): Workspaces {
  // Git takes locks that its own parallel commands would trip over.
  const oneAtATime = pLimit(1);
  const git = createGit(host, fleet);
  const gitDirOf = (folder: string) => git(folder, "rev-parse", "--absolute-git-dir");
  const tipOf = (ref: string) => git(host.cwd, "rev-parse", "--verify", ref).catch(() => undefined);
  const branches = async () =>
    linesOf(await git(host.cwd, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"));

  /** Tried twice, in case an agent was fetching too. */
  async function fetch(remote: string, branch: string): Promise<void> {
    const refspec = `+${local(branch)}:${tracking(remote, branch)}`;
    const once = () =>
      git(host.cwd, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", remote, refspec);
    await once().catch(once);
  }

  /** Fetches a branch, and says whether the remote has it. A remote that does not answer is an error, never a no. */
  async function fetchIfPushed(remote: string, branch: string): Promise<boolean> {
    const listed = linesOf(await git(host.cwd, "ls-remote", remote, local(branch)));
    const pushed = listed.some((line) => line.endsWith(`\t${local(branch)}`));
    if (pushed) await fetch(remote, branch);
    return pushed;
  }

  /** The remote of a fork. It is added if the checkout lacks it, and its address can be told. */
  async function remoteOfFork(fork: string): Promise<string | undefined> {
    const { name, url } = forkRemoteFor(host, fork, baseRemote);
    if (!url) return name;
    const added = `${FORK_REMOTE}-${ownerOf(fork)}`;
    await git(host.cwd, "remote", "add", added, url);
    return added;
  }

  /** Has a plain `git push` or `git pull` of a branch, and gh, go to `remote`, whatever the person's defaults are. */
  async function tieTo(remote: string, branch: string): Promise<void> {
    for (const [key, value] of Object.entries({ remote, pushRemote: remote, merge: local(branch) }))
      await git(host.cwd, "config", `branch.${branch}.${key}`, value);
  }

  /** Whether `tips` lead to a commit that none of `known` leads to. */
  const isAhead = async (folder: string, tips: string[], known: string[]) =>
    (await git(folder, "rev-list", "-1", "--ignore-missing", ...tips, "--not", ...known, "--")) !== "";

  async function holderOf(branch: string): Promise<BranchState["holder"]> {
    for (const record of (await git(host.cwd, "worktree", "list", "--porcelain")).split("\n\n")) {
      const [first = "", ...facts] = linesOf(record);
      const named = facts.includes(`branch ${local(branch)}`);
      if (!named && !facts.includes("detached")) continue;
      const folder = first.replace(/^worktree /, "");
      const present = fs.existsSync(join(folder, ".git"));
      const gitDir = present ? await gitDirOf(folder) : undefined;
      const read = (name: string) =>
        gitDir && fs.existsSync(join(gitDir, name)) ? fs.readFileSync(join(gitDir, name), "utf8") : undefined;
      if (!named && !REBASE_NOTES.some((note) => read(note)?.trim() === local(branch))) continue;
      // The mark finds those of a Run with another state folder.
      const ours = dirname(folder) === fs.realpathSync(root) || read(MARKS.made) !== undefined;
      return { folder, present, ours };
    }
    return undefined;
  }

  /** A new folder for a Ticket. Its earlier ones stay where they are. */
  function freeFolder(number: number): { folder: string; setAside?: string } {
    let folder = join(root, String(number));
    let setAside: string | undefined;
    for (let count = 2; fs.existsSync(folder); count++) {
      setAside = folder;
      folder = join(root, `${number}-${count}`);
    }
    return { folder, setAside };
  }

  /** Only ever forward: what has diverged is the agent's to merge. Submodules that it may have worked in stay put. */
  async function catchUp(folder: string, refs: string[]): Promise<void> {
    const before = await git(folder, "rev-parse", "HEAD");
    for (const ref of refs) await git(folder, "merge", "--ff-only", "--quiet", ref).catch(() => {});
    if (!fs.existsSync(join(folder, ".gitmodules"))) return;
    const moved = before !== (await git(folder, "rev-parse", "HEAD"));
    if (moved || /^-/m.test(await git(folder, "submodule", "status", "--recursive")))
      await git(folder, "submodule", "--quiet", "update", "--init", "--recursive");
  }

  /** Whether removing a worktree and its branches would lose nothing but ignored files. */
  async function isSpent(folder: string, remote: string, made: string[], known: string[]): Promise<boolean> {
    if (await git(folder, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"))
      return false;
    if (await inSubmodules(git, folder, "git rev-list -1 --all --not --remotes --tags")) return false;
    const tips = ["HEAD", ...made.map(local)];
    if (!(await isAhead(folder, tips, known))) return true;
    // The remote is asked, as a tracking ref outlives its branch.
    const pushed: string[] = [];
    for (const branch of made) if (await fetchIfPushed(remote, branch)) pushed.push(tracking(remote, branch));
    return !(await isAhead(folder, tips, [...known, ...pushed]));
  }

  async function workspaceIn(
    folder: string,
    remote: string,
    { branch, base }: WorkspaceRequest,
  ): Promise<Workspace> {
    const baseRef = tracking(baseRemote, base);
    const gitDir = await gitDirOf(folder);
    const mark = (name: string) => fs.writeFileSync(join(gitDir, name), "");
    const remember = (name: string) => git(host.cwd, "update-ref", leftRef(name), local(name));
    const older = await branches();
    mark(MARKS.made);
    await remember(branch);

    /** The Job's branch, and those that are new since it began and were checked out here. */
    async function branchesMade(): Promise<string[]> {
      const log = await git(folder, "log", "--walk-reflogs", "--format=%gs", "HEAD", "--");
      const current = await git(folder, "branch", "--show-current");
      const visited = [
        current,
        ...[...log.matchAll(/^checkout: moving from \S+ to (\S+)$/gm)].map(([, to]) => to),
      ];
      return (await branches()).filter(
        (name) => name === branch || (visited.includes(name) && !older.includes(name)),
      );
    }

    async function close(delivered?: string): Promise<void> {
      const made = await branchesMade();
      for (const name of made) await remember(name);
      if (!(await isSpent(folder, remote, made, [baseRef, ...(delivered ? [delivered] : [])]))) return;
      // Unforced, git removes none that has submodules.
      await git(host.cwd, "worktree", "remove", "--force", folder);
      for (const name of made) {
        await git(host.cwd, "branch", "-D", name);
        await git(host.cwd, "update-ref", "-d", leftRef(name));
      }
    }

    return {
      folder,
      isSetUp: fs.existsSync(join(gitDir, MARKS.setUp)),
      markSetUp: async () => mark(MARKS.setUp),
      close: (delivered) => oneAtATime(close, delivered),

      async compare(head) {
        const changed = await git(folder, "status", "--porcelain", "-uno", "--ignore-submodules=untracked");
        if ((await git(folder, "rev-parse", "HEAD")) === head.sha) return { same: !changed, unpushed: false };
        // Someone may have pushed on top. If that cannot be fetched, the work is not known to be there.
        await oneAtATime(fetch, remote, head.branch).catch(() => {});
        return {
          same: false,
          unpushed: await isAhead(folder, ["HEAD", local(branch)], [head.sha, baseRef]),
        };
      },

      async withoutUntracked(act) {
        try {
          return await act(await hideUntracked(git, folder));
        } finally {
          restoreUntracked(folder);
        }
      },
    };
  }

  async function open(request: WorkspaceRequest): ReturnType<Workspaces["open"]> {
    const { number, branch, base, fork } = request;
    const remote = fork ? await remoteOfFork(fork) : baseRemote;
    if (!remote)
      return { refused: `the checkout has no remote for the fork ${fork}. Add one with "git remote add".` };
    const branchRef = tracking(remote, branch);
    const baseRef = tracking(baseRemote, base);
    fs.mkdirSync(root, { recursive: true });
    await fetch(baseRemote, base);
    const pushed = await fetchIfPushed(remote, branch);
    const choice = chooseWorktree(branch, {
      pushed,
      holder: await holderOf(branch),
      tip: await tipOf(local(branch)),
      leftAt: await tipOf(leftRef(branch)),
    });
    if (choice.type === "refuse") return { refused: choice.why };

    const { folder, setAside } =
      choice.type === "resume" ? { folder: choice.folder, setAside: undefined } : freeFolder(number);
    if (choice.type === "add") {
      const start =
        choice.from === "local"
          ? [folder, branch]
          : ["--no-track", "-b", branch, folder, choice.from === "remote" ? branchRef : baseRef];
      // Forced over git's record of a folder that has been deleted.
      await git(host.cwd, "worktree", "add", "--quiet", "--force", ...start);
    }
    if (fork) await tieTo(remote, branch);
    restoreUntracked(folder);
    await catchUp(folder, pushed ? [branchRef, baseRef] : [baseRef]);
    return { ...(await workspaceIn(folder, remote, request)), setAside };
  }

  return { open: (request) => oneAtATime(open, request) };
}

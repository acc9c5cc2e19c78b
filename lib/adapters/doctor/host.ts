import fs from "node:fs";
import { dirname } from "node:path";
import { branchOf } from "../../core/claims/ids.ts";
import { failed, passed, type Verdict, warning } from "../../core/doctor/check.ts";
import { messageOf } from "../../core/errors.ts";
import type { Checklist } from "../../shell/doctor/checklist.ts";
import type { Connection } from "../connect.ts";
import { outputOf } from "../host/environment.ts";
import { forkRemoteFor, remoteFor } from "../host/remotes.ts";
import { findCheckout } from "../run/checkouts.ts";
import { createGit } from "../run/git.ts";
import { stateFolder } from "../setup.ts";

/** Whether `folder` can be written in, or made. */
function checkFolder(folder: string): Verdict {
  let existing = folder;
  while (!fs.existsSync(existing)) existing = dirname(existing);
  try {
    // With the slash, a file in a folder's place is refused too.
    fs.accessSync(`${existing}/`, fs.constants.W_OK);
    return passed(folder);
  } catch (error) {
    return failed(
      `${folder} cannot be written: ${messageOf(error)}`,
      "Make it writable, or point FLEETGATE_STATE_DIR at another folder.",
    );
  }
}

/** Checks what a Run needs of this host: its state folder, git, and the checkout's remotes. Work is pushed to `fork`, if there is one. */
export async function checkHost(connection: Connection, { check }: Checklist, fork?: string): Promise<void> {
  const { host } = connection;
  const git = createGit(host, connection);

  await check("state folder", [], () => checkFolder(stateFolder(host)));
  await check("git", [], () => {
    const version = outputOf(host, "git", "--version").trim();
    return version ? passed(version) : failed("git cannot be run", "Install git, and put it on the PATH.");
  });
  await check("git author", ["git"], () =>
    git(host.cwd, "var", "GIT_AUTHOR_IDENT").then(
      (ident) => passed(ident.replace(/ <.*/, "")),
      () =>
        warning(
          "git has no author, so an agent's commit fails",
          "Set user.name and user.email with git config.",
        ),
    ),
  );
  await check("remote", ["git", "repository", "fork"], async () => {
    const repo = connection.repo();
    const cwd = await findCheckout(connection, { clones: false });
    if (cwd === undefined)
      return warning(
        "This folder is no checkout, so Jobs get no worktrees",
        `Start Runs in a clone of ${repo}.`,
      );
    const remote = remoteFor({ ...host, cwd }, repo);
    if (!remote) {
      return failed(
        `The checkout in ${cwd} has no remote for ${repo}`,
        'Work in a clone of it, or correct the remote with "git remote set-url". In the checkout of a fork, add it with "git remote add upstream".',
      );
    }
    const { name, url } = fork
      ? forkRemoteFor({ ...host, cwd }, fork, remote)
      : { name: remote, url: undefined };
    const target = name ?? url;
    if (!target) return failed(`This checkout has no remote for ${fork}`, 'Add one with "git remote add".');
    try {
      await git(cwd, "ls-remote", remote, "HEAD");
      // A dry run goes as far as the server's leave to push. Deleting needs no commit here, and no hook is run.
      await git(cwd, "push", "--dry-run", "--no-verify", target, `:refs/heads/${branchOf(0)}`);
      return passed(`git can fetch from ${remote}, and push to ${fork ?? "it"}`);
    } catch (error) {
      return failed(
        messageOf(error),
        `Correct the URL of ${remote}${fork ? " or of the fork" : ""}, or git's credentials for it.`,
      );
    }
  });
}

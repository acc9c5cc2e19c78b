import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git, script } from "./checkout.js";
import { gitHistory } from "./git-history.js";
import { serveForGh } from "./real-gh.js";
import { REPO, scratch } from "./world.js";

export const FORK = "ada/shop";

/**
 * A served world on real git, in which Ada may only read the repository and has a fork of it. `clone(config)` is a
 * host of hers whose `origin` is the fork, as after `gh repo fork --clone`.
 */
export async function serveFork(t) {
  const world = await serveForGh(t);
  const { github, repo, remote, bin } = world;
  const { token } = github.addUser("ada");
  const fork = github.addFork(repo, FORK);
  const forkRemote = join(scratch(), `${FORK}.git`);
  git(scratch(), "clone", "--bare", "--no-local", remote, forkRemote);
  fork.history = gitHistory(forkRemote);
  // As on GitHub, a fork's commits can be read through its parent, and only its parent refuses her pushes.
  appendFileSync(join(remote, "objects/info/alternates"), `${forkRemote}/objects\n`);
  mkdirSync(join(remote, "hooks"), { recursive: true });
  script(join(remote, "hooks"), "pre-receive", `echo "Permission to ${REPO}.git denied to ada."; exit 1`);
  repo.onMerge = ({ base, headSha }) => {
    const tree = git(remote, "merge-tree", "--write-tree", base, headSha);
    repo.history.moveTip(base, git(remote, "commit-tree", "-m", "Merge", "-p", base, "-p", headSha, tree));
  };
  const ssh = script(
    bin,
    "fork-ssh",
    `case "$2" in *${FORK}*) at="${forkRemote}";; *) at="${remote}";; esac; exec "\${2%% *}" "$at"`,
  );

  function clone(config) {
    const cli = world.clone(config);
    const mirror = join(scratch(), `${REPO}.git`);
    mkdirSync(join(mirror, ".."));
    symlinkSync(remote, mirror);
    git(cli.cwd, "config", "core.sshCommand", ssh);
    git(cli.cwd, "remote", "rename", "origin", "upstream");
    git(cli.cwd, "remote", "set-url", "upstream", mirror);
    git(cli.cwd, "remote", "add", "origin", forkRemote);
    git(cli.cwd, "remote", "set-url", "--push", "origin", `git@github.com:${FORK}.git`);
    cli.env.GH_TOKEN = token;
    return cli;
  }
  return { ...world, fork, forkRemote, clone };
}

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN } from "./cli.js";
import { gitHistory } from "./git-history.js";
import { scratch } from "./world.js";

export const IDENTITY = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export const git = (cwd, ...args) =>
  execFileSync("git", args, {
    cwd,
    env: { ...process.env, ...IDENTITY },
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

/** Writes a shell script into `folder`. */
export function script(folder, name, text) {
  writeFileSync(join(folder, name), `#!/bin/sh\nset -e\n${text}\n`, { mode: 0o755 });
  return join(folder, name);
}

/** Backs a served world's repository with a real git remote. Each `clone()` is a host with a checkout of it. */
export function withRemote({ repo, host }, { squash = false } = {}) {
  const [remote, bin] = [scratch(), scratch()];
  git(remote, "init", "--bare", "--initial-branch=main");
  git(
    remote,
    "update-ref",
    "refs/heads/main",
    git(remote, "commit-tree", "-m", "Start", git(remote, "hash-object", "-w", "-t", "tree", "/dev/null")),
  );
  script(bin, "fleetgate", `exec "${process.execPath}" "${BIN}" "$@"`);

  repo.history = gitHistory(remote);
  repo.headOf = repo.history.tipOf;
  repo.onMerge = ({ head, base }) => {
    const tree = git(remote, "merge-tree", "--write-tree", base, head);
    const parents = ["-p", base, ...(squash ? [] : ["-p", head])];
    repo.history.moveTip(base, git(remote, "commit-tree", "-m", "Merge", ...parents, tree));
  };

  function clone(config) {
    const cwd = scratch();
    git(cwd, "clone", remote, ".");
    return host({ cwd, config, env: { ...IDENTITY, PATH: `${bin}:${process.env.PATH}` } });
  }
  return { remote, bin, clone };
}

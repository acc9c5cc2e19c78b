import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const STATUSES = { A: "added", D: "removed" };

/** Commits never change, so git is asked each question about them once. */
function remembered(ask) {
  const answers = new Map();
  return (...shas) => {
    const key = shas.join();
    if (answers.get(key) === undefined) answers.set(key, ask(...shas));
    return answers.get(key);
  };
}

/** The sandbox's History, answered by real git in the bare repository `remote`. */
export function gitHistory(remote) {
  function git(args, { input, env, allowed = [0] } = {}) {
    const { status, stdout, stderr } = spawnSync("git", args, {
      cwd: remote,
      env: { ...process.env, GIT_INDEX_FILE: join(remote, "sandbox-index"), ...env },
      encoding: "utf8",
      input,
    });
    if (!allowed.includes(status)) throw new Error(`git ${args.join(" ")}: ${stderr}`);
    return stdout.split(/[\n\0]/).filter(Boolean);
  }
  /** The merged tree, then the paths that conflict. */
  const mergeTree = remembered((one, other) =>
    git(["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", one, other], {
      allowed: [0, 1],
    }),
  );

  return {
    tipOf(branch) {
      // A head is read many times for each request, and starting git each time would be slow.
      const loose = join(remote, "refs/heads", branch);
      if (existsSync(loose)) return readFileSync(loose, "utf8").trim();
      return git(["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`], { allowed: [0, 1] })[0];
    },
    moveTip: (branch, sha) => git(["update-ref", `refs/heads/${branch}`, sha]),
    read: remembered((sha) => {
      const [by, seconds, parents] = git(["show", "-s", "--format=%an%n%ct%n%P", sha, "--"], {
        allowed: [0, 128],
      });
      return by && { by, at: seconds * 1000, parents: parents?.split(" ") ?? [] };
    }),
    commit({ parents, by, at }, files) {
      git(["read-tree", parents.length > 1 ? mergeTree(...parents)[0] : parents[0]]);
      const entries = Object.entries(files).map(([path, input]) =>
        input === null
          ? `0 ${"0".repeat(40)}\t${path}\0`
          : `100644 ${git(["hash-object", "-w", "--stdin"], { input })}\t${path}\0`,
      );
      git(["update-index", "-z", "--index-info"], { input: entries.join("") });
      const env = Object.fromEntries(
        ["AUTHOR", "COMMITTER"].flatMap((role) => [
          [`GIT_${role}_NAME`, by],
          [`GIT_${role}_EMAIL`, `${by}@example.com`],
          [`GIT_${role}_DATE`, `@${Math.floor(at / 1000)} +0000`],
        ]),
      );
      const [tree] = git(["write-tree"]);
      return git(["commit-tree", "-m", `Work by ${by}`, ...parents.flatMap((sha) => ["-p", sha]), tree], {
        env,
      })[0];
    },
    between: remembered((base, head) => git(["rev-list", "--reverse", "--topo-order", `${base}..${head}`])),
    mergeBase: remembered((one, other) => git(["merge-base", one, other])[0]),
    changes: remembered((from, to) => {
      const fields = git(["diff", "--name-status", "--no-renames", "-z", from, to]);
      return fields.flatMap((path, i) =>
        i % 2 ? { path, status: STATUSES[fields[i - 1]] ?? "modified" } : [],
      );
    }),
    conflicts: (one, other) => mergeTree(one, other).slice(1),
  };
}

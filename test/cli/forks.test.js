import t from "tap";
import { git, script } from "../support/checkout.js";
import { FORK, serveFork } from "../support/fork.js";
import { matches } from "../support/match.js";
import { needs } from "../support/programs.js";
import { logsOf } from "../support/real-gh.js";
import { READY, REPO, scratch } from "../support/world.js";

const CONFIG = { store: `github:${FORK}`, pace: { gap: "1ms", batchGap: "1ms" }, claims: { settle: "0s" } };
const commit = (file) => `echo work >> ${file}; git add ${file}; git commit -qm Work; git push -q`;

async function runs(t, cli, text) {
  const ended = await cli(["run", "--json", "--", script(scratch(), "agent", text)]);
  t.equal(ended.status, 0, ended.stderr + logsOf(cli));
  return ended.json.tickets;
}

/** A Ticket goes to a pull request by `opening`, and through one round of Rework on another host. */
async function contribute(t, opening, prepare = () => {}) {
  const { repo, remote, forkRemote, clone, ticket, shown, github } = await serveFork(t);
  ticket();
  // The fork is behind, and the Job must not start from it.
  repo.push("main", { files: { news: "upstream has moved" } });
  const [first, second] = [clone(CONFIG), clone(CONFIG)];
  prepare(first);
  matches(t, await first("doctor"), { status: 0, stdout: /fetch from upstream, and push to ada\/shop/ });

  const delivered = await runs(t, first, `test -f news; ${commit("a")}; ${opening}`);
  matches(t, delivered, [{ outcome: "delivered", pullRequest: 2 }]);
  matches(t, repo.pullRequest(2), { head: "ada:fleetgate/1", base: "main", author: "ada", state: "open" });

  repo.review(2, "changes_requested", { body: "Add b too" });
  const reworked = await runs(t, second, `grep -q "Add b too"; test -f a; ${commit("b")}`);
  matches(t, reworked, [{ outcome: "delivered", pullRequest: 2, rework: [{ kind: "review" }] }]);
  t.equal(git(forkRemote, "ls-tree", "--name-only", repo.pullRequest(2).headSha), "a\nb\nnews");
  t.equal(git(remote, "branch", "--format=%(refname:short)"), "main");
  t.equal(git(second.cwd, "worktree", "list").split("\n").length, 1, "pushed work is tidied away");

  repo.merge(2);
  matches(t, (await first("sweep --json")).json.swept, [{ number: 1, outcome: "merged" }]);
  t.same(shown(1), [READY]);
  t.equal(github.requests.filter(({ write }) => write).length, 1);
}

t.test("through pr open, from a checkout of the upstream alone", (t) =>
  contribute(t, "fleetgate pr open --title Work", ({ cwd }) => {
    git(cwd, "remote", "remove", "origin");
    git(cwd, "remote", "set-url", "upstream", `git@127.0.0.1:${REPO}.git`);
    git(cwd, "config", "remote.pushDefault", "upstream");
  }),
);

t.test("through gh pr create, behind the Proxy", needs("gh"), (t) =>
  contribute(t, 'gh pr create --title Work --body "Closes #1"'),
);

import t from "tap";
import { git, script } from "../support/checkout.js";
import { matches } from "../support/match.js";
import { violations } from "../support/pace-rules.js";
import { needs } from "../support/programs.js";
import { logsOf, serveForGh } from "../support/real-gh.js";
import { isWrite } from "../support/world.js";

const GAP = 100;
const config = { pace: { gap: `${GAP}ms`, batchGap: `${GAP}ms` }, claims: { settle: "0s" } };

t.test("gh's everyday commands work through the Proxy", needs("gh"), async (t) => {
  const { github, repo, remote, clone } = await serveForGh(t);
  repo.addIssue({ labels: ["bug", "wanted"] });
  const cli = clone(config);
  const gh = async (line) => {
    const { status, stdout, stderr } = await cli(`proxy -- gh ${line}`);
    t.equal(status, 0, `gh ${line}`, { stderr });
    return stdout;
  };

  await gh("issue comment 1 --body Hello");
  matches(t, repo.issue(1).comments, [{ body: "Hello", author: "fleet" }]);
  t.equal(repo.issue(1).comments.length, 1);

  matches(t, await gh("issue create --title Old --body Text --label bug"), /\/issues\/2$/m);
  // gh sends these four changes at once.
  await gh("issue edit 2 --title New --add-label wanted --remove-label bug --add-assignee @me");
  await gh("issue close 2");
  matches(t, repo.issue(2), { title: "New", labels: ["wanted"], assignees: ["fleet"], state: "closed" });

  git(cli.cwd, "switch", "-c", "basket");
  git(cli.cwd, "commit", "--allow-empty", "-m", "Add a basket");
  t.equal((await cli("proxy -- git push -u origin basket")).status, 0);
  matches(t, await gh("pr create --fill"), /\/pull\/3$/m);
  matches(t, await gh("pr view 3"), /^title:\tAdd a basket\nstate:\tOPEN\n/);
  repo.setCheck(3, "test", "success");
  matches(t, await gh("pr checks 3"), /^test\tpass\t/);
  await gh("pr merge 3 --merge");
  t.equal(git(remote, "log", "-1", "--format=%s", "main^2"), "Add a basket");

  t.equal(await gh("api repos/acme/shop/issues/1/comments -f body=Again --jq .body"), "Again\n");
  t.equal(
    await gh("api --paginate repos/acme/shop/issues?state=all&per_page=1 --jq .[].number"),
    "3\n2\n1\n",
  );
  t.equal(await gh("api graphql -f query={viewer{login}} --jq .data.viewer.login"), "fleet\n");
  matches(t, await gh("auth status"), /Logged in to github.com account fleet/);

  const writes = github.requests.filter(isWrite);
  t.equal(writes.length, 10);
  t.same(violations(writes, { gap: GAP, batchGap: GAP, batchThreshold: 5, hourly: 400 }), []);
});

t.test("gh prints the Gate's refusal", needs("gh"), async (t) => {
  const { github, repo, clone } = await serveForGh(t);
  repo.addPullRequest();
  repo.push("basket");
  const cli = clone({ ...config, gate: { cap: 1 } });
  for (const line of [
    "pr create --head basket --title Basket --body Text",
    "api repos/acme/shop/pulls -f head=basket -f base=main -f title=Basket",
  ])
    matches(t, await cli(`proxy -- gh ${line}`), { status: 1, stderr: /Gate is closed/ }, line);
  t.same(github.requests.filter(isWrite), []);
});

t.test("the fleet's token is in no agent's environment, output or log", needs("gh"), async (t) => {
  const look = `
    env
    gh auth token
    gh auth status --show-token
    GH_DEBUG=api gh api --include user
    git config --list
    cat "$FLEETGATE_BRIEF"
    gh issue close "$FLEETGATE_TICKET"`;
  for (const [flags, shown] of [
    [[], false],
    [["--no-proxy"], true],
  ]) {
    const { github, bin, clone, ticket } = await serveForGh(t);
    ticket();
    const cli = clone(config);
    cli.env.GITHUB_TOKEN = github.token;
    const { status, stdout, stderr } = await cli(["run", ...flags, "--", script(bin, "agent", look)]);
    const log = logsOf(cli);
    t.equal(status, 0, "the agent did its work", { stdout, log });
    matches(t, log, /FLEETGATE_TICKET=1\n.*"login": ?"fleet"/s);
    t.equal(log.includes(github.token), shown, shown ? "with --no-proxy it is in the log" : "not in the log");
    t.notOk(`${stdout}${stderr}`.includes(github.token));
  }
});

import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import t from "tap";
import { createSandbox } from "../../lib/sandbox/mod.ts";
import { matches, rejects } from "../support/match.js";
import { ghEnv } from "./gh-env.js";

const github = createSandbox();
const repo = github.addRepo("acme/shop");
repo.addIssue({ title: "The spec" });
repo.addIssue({
  title: "Add a basket",
  body: "- [ ] It holds things",
  labels: ["ready-for-agent"],
  assignees: ["ada"],
  comments: ["Mind the tax"],
  blockedBy: [1],
  parent: 1,
});
for (let count = 0; count < 120; count++) repo.addIssue({ labels: ["ready-for-agent"] });
repo.addPullRequest();

const server = await github.listen();
t.teardown(server.close);
const env = { ...ghEnv(server.url, github.token, t.testdir()), GH_REPO: "acme/shop" };
const gh = async (line) => (await promisify(execFile)("gh", line.split(" "), { env })).stdout;
const absent = spawnSync("gh", ["--version"], { env }).error !== undefined;
const options = { skip: absent && !process.env.CI && "gh is not on PATH" };

t.test("gh lists labelled issues as JSON, across pages", options, async (t) => {
  const fields = "number,title,body,assignees,comments,blockedBy,subIssuesSummary";
  const issues = JSON.parse(await gh(`issue list --label ready-for-agent --limit 1000 --json ${fields}`));
  t.equal(new Set(issues.map(({ number }) => number)).size, 121);
  t.has(issues.at(-1), {
    number: 2,
    assignees: [{ login: "ada" }],
    comments: [{ body: "Mind the tax" }],
    blockedBy: { nodes: [{ number: 1 }] },
    subIssuesSummary: { total: 0 },
  });
});

t.test("gh lists the newest issues", options, async (t) => {
  matches(t, await gh("issue list"), /^122\tOPEN\tIssue 122\tready-for-agent/);
});

t.test("gh views an issue and its comments", options, async (t) => {
  matches(t, await gh("issue view 2"), /It holds things/);
  matches(t, await gh("issue view 2 --comments"), /Mind the tax/);
});

t.test("gh follows REST pages", options, async (t) => {
  t.equal(JSON.parse(await gh("api --paginate repos/acme/shop/issues")).length, 123);
});

t.test("gh comments and opens a pull request", options, async (t) => {
  await gh("issue comment 1 --body Hello");
  t.has(repo.issue(1).comments, [{ body: "Hello", author: "fleet" }]);
  const create = "pr create --head basket --base main --title T --body X -R acme/shop";
  matches(t, await gh(create), /\/pull\/124$/m);
  await rejects(t, gh(create), /already exists/);
});

t.test("gh creates, edits, closes and reopens an issue", options, async (t) => {
  const number = Number(/\d+$/m.exec(await gh("issue create --title Old --body X --assignee @me"))[0]);
  matches(t, repo.issue(number), { title: "Old", assignees: ["fleet"] });
  await gh(`issue edit ${number} --title New --add-label ready-for-agent --remove-assignee @me`);
  matches(t, repo.issue(number), { title: "New", labels: ["ready-for-agent"], assignees: [] });
  await gh(`issue close ${number} --reason completed`);
  matches(t, repo.issue(number), { state: "closed", stateReason: "completed" });
  await gh(`issue reopen ${number}`);
  t.equal(repo.issue(number).state, "open");
});

t.test("gh takes a pull request from review to merge", options, async (t) => {
  const pull = repo.addPullRequest({ author: "ada", files: { "basket.js": "new" } });
  const { number } = pull;
  await gh(`pr edit ${number} --title Basket`);
  await gh(`pr review ${number} --approve --body Good`);
  matches(t, await gh(`pr view ${number}`), /^title:\tBasket\n.*fleet \(Approved\).*additions:\t1\n/s);
  await gh(`pr close ${number}`);
  t.equal(pull.state, "closed");
  await gh(`pr reopen ${number}`);
  repo.setCheck(number, "test", "failure");
  await rejects(t, gh(`pr checks ${number}`), { code: 1, stdout: /^test\tfail\t/ });
  await rejects(t, gh(`pr merge ${number} --squash --match-head-commit ${"0".repeat(40)}`), /was modified/);
  await gh(`pr merge ${number} --squash`);
  matches(t, pull, { state: "merged", mergedWith: { method: "squash" } });
});

t.test("gh finds its token good", options, async (t) => {
  matches(t, await gh("auth status --hostname github.localhost"), /Logged in to \S+ account fleet/);
});

import t from "tap";
import { RATE_LIMITS } from "../../lib/sandbox/mod.ts";
import { matches } from "../support/match.js";
import { numbers, setup } from "./setup.js";

t.test("issues are written within limits and permissions, with history", async (t) => {
  const { github, repo, rest } = setup();
  const stranger = github.addUser("eve");
  github.addUser("robo", { bot: true });
  const fields = { title: "T", labels: ["new"], assignees: ["fleet", "eve", "robo[bot]"] };
  t.has(await rest("POST /issues", fields), { code: 201, number: 1 });
  t.same(repo.issue(1).assignees, ["fleet"]);
  await rest("POST /issues", fields, stranger);
  t.same([...repo.issue(2).labels, ...repo.issue(2).assignees], []);
  t.has(await rest("POST /issues", { title: "x".repeat(257) }), { code: 422 });
  t.has(await rest("POST /issues/1/comments", { body: "x".repeat(65_537) }), { code: 422 });
  t.has(await rest("PATCH /issues/1", { body: "B" }, stranger), { code: 403 });
  t.has(await rest("PATCH /issues/1", { body: "B", state: "closed" }), { state_reason: "completed" });
  t.has(await rest("DELETE /issues/1/labels/NEW"), { code: 200 });
  t.has(await rest("DELETE /issues/1/labels/new"), { code: 404 });
  t.has(await rest("POST /labels", { name: "New" }), { errors: [{ code: "already_exists" }] });
  t.has(repo.issue(1), { labelEvents: [{ actor: "fleet" }, { actor: "fleet" }], edits: [{}, { body: "B" }] });
  const { id } = await rest("POST /issues/1/comments", { body: "one" });
  await rest(`PATCH /issues/comments/${id}`, { body: "two" });
  t.has(await rest(`GET /issues/comments/${id}`), { body: "two" });
});

t.test("a reader proposes from a fork, and can do no more than that", async (t) => {
  const { github, repo, rest } = setup();
  const ada = github.addUser("ada");
  const forks = ["ada", "eve", "team"].map((owner) =>
    github.addFork(repo, `${owner}/shop`, { collaborators: owner === "team" ? { ada: "write" } : {} }),
  );
  const [sha] = forks.map((fork) => fork.push("fix", { files: { a: fork.owner } }));
  const propose = (head, more) => rest("POST /pulls", { title: "T", base: "main", head, ...more }, ada);
  repo.addIssue();
  matches(t, await rest("POST /issues/1/labels", { labels: ["in-progress"] }, ada), { code: 403 });
  matches(t, await rest("POST /issues/1/assignees", { assignees: ["ada"] }, ada), {
    code: 201,
    assignees: [],
  });
  matches(t, await propose("fix"), { code: 403 });
  matches(t, await propose("ada:unpushed"), { code: 422, errors: [{ field: "head" }] });
  matches(t, await propose("ada:fix"), { code: 201, number: 2, head: { ref: "fix", sha } });
  matches(t, await propose("team:fix"), { code: 422, errors: [{ field: "fork_collab" }] });
  matches(t, await propose("team:fix", { maintainer_can_modify: false }), { code: 201 });
  t.equal(forks[0].push("fix"), repo.pullRequest(2).headSha);
  matches(t, await rest("PUT /pulls/2/merge", {}, ada), { code: 403 });
});

t.test("links take ids, once each, up to a cap", async (t) => {
  const { repo, rest } = setup();
  const [, { id }, ...others] = Array.from({ length: 52 }, () => repo.addIssue());
  const block = async (issue_id) => (await rest("POST /issues/1/dependencies/blocked_by", { issue_id })).code;
  t.same([await block(2), await block(id), await block(id)], [404, 201, 422]);
  for (const other of others.slice(1)) await block(other.id);
  t.equal(await block(others[0].id), 422);
  t.has(await rest(`DELETE /issues/1/dependencies/blocked_by/${id}`), { code: 200 });
  await rest("POST /issues/1/sub_issues", { sub_issue_id: id });
  t.same(numbers(await rest("GET /issues/1/sub_issues")), [2]);
  t.has(await rest("POST /issues/3/sub_issues", { sub_issue_id: id }), { code: 422 });
  await rest("DELETE /issues/1/sub_issue", { sub_issue_id: id });
  t.equal(repo.issue(2).parent, null);
});

t.test("mutations run in order, and a transferred issue redirects", async (t) => {
  const { github, repo, rest, send, graphql, read } = setup();
  const depot = github.addRepo("acme/depot");
  repo.addIssue();
  const { issue, label } = await read('issue(number: 1) { id } label(name: "wontfix") { id }');
  const { data } = await graphql('{ viewer { id } repository(owner: "acme", name: "depot") { id } }');
  const { errors } = await graphql(`mutation {
    addLabelsToLabelable(input: { labelableId: "${issue.id}", labelIds: ["${label.id}"] }) { clientMutationId }
    addAssigneesToAssignable(input: { assignableId: "${issue.id}", assigneeIds: ["${data.viewer.id}"] }) { clientMutationId }
    transferIssue(input: { issueId: "${issue.id}", repositoryId: "${data.repository.id}" }) { issue { number } }
    updateIssue(input: { id: "${issue.id}", title: "Late" }) { clientMutationId }
  }`);
  t.has(errors, [{ type: "NOT_FOUND", path: ["updateIssue"] }]);
  t.has(github.requests.at(-1), { content: true });
  t.has(depot.issue(1), { labels: ["wontfix"], assignees: ["fleet"] });
  t.has(await rest("GET /issues/1", undefined, { redirect: "manual" }), { code: 301 });
  matches(t, (await send("/repos/acme/shop/issues/1")).url, /\/acme\/depot\/issues\/1$/);
  t.has(await rest("POST /issues/1/comments", { body: "lost" }), { code: 200, length: 0 });
});

t.test("pull requests merge by hand or when checks pass", async (t) => {
  const { clock, repo, rest, graphql, read } = setup();
  repo.addIssue();
  const fields = { title: "T", head: "b", base: "main", body: "Closes #1", draft: true };
  const { node_id, head } = await rest("POST /pulls", fields);
  const mutate = async (name) =>
    (await graphql(`mutation { ${name}(input: { pullRequestId: "${node_id}" }) { clientMutationId } }`))
      .errors;
  t.has(await rest("POST /pulls", { ...fields, head: "acme:b" }), { code: 422 });
  t.has(await rest("PUT /pulls/2/merge", {}), { code: 405 });
  await mutate("markPullRequestReadyForReview");
  repo.push("main");
  t.has(await rest("PUT /pulls/2/update-branch"), { code: 202 });
  await clock.advance(repo.delays.updateBranchMs);
  t.has(await rest("PUT /pulls/2/merge", { sha: head.sha }), { code: 409 });
  matches(t, await mutate("enablePullRequestAutoMerge"), [{ message: /clean status/ }]);
  repo.setChecks(2, "pending");
  await mutate("enablePullRequestAutoMerge");
  t.same(
    await read("pullRequest(number: 2) { statusCheckRollup { state } autoMergeRequest { mergeMethod } }"),
    {
      pullRequest: { statusCheckRollup: { state: "PENDING" }, autoMergeRequest: { mergeMethod: "MERGE" } },
    },
  );
  repo.setChecks(2, "success");
  t.same([repo.pullRequest(2).state, repo.issue(1).state], ["merged", "closed"]);
  repo.addPullRequest();
  t.has(await rest("PUT /pulls/3/merge", { merge_method: "squash" }), { merged: true });
});

t.test("workflow requests are recorded", async (t) => {
  const { repo, rest } = setup();
  await rest("POST /actions/workflows/ci.yml/dispatches", { ref: "main" });
  await rest("POST /actions/runs/7/rerun-failed-jobs");
  t.has(repo, { workflowDispatches: [{ workflow: "ci.yml", ref: "main" }], reruns: [{ runId: 7 }] });
});

t.test("content is limited by the minute and the hour", async (t) => {
  const { clock, github, send } = setup({ contentLimits: { minute: 2, hour: 3 } });
  const wait = async () =>
    (await send("/repos/acme/shop/issues", { method: "POST", body: '{"title":"T"}' })).headers.get(
      "retry-after",
    );
  t.same([await wait(), await wait(), await wait()], [null, null, "60"]);
  await clock.advance(60_000);
  t.same([await wait(), await wait()], [null, "3540"]);
  t.has(github.requests.at(-1), { content: true, status: 403, endedAt: clock.now() });
});

t.test("an injected rate limit names its time only if it says so", async (t) => {
  const { clock, github, send } = setup();
  for (const [name, { reply, namesTime }] of Object.entries(RATE_LIMITS)) {
    github.inject({ fault: reply(clock.now(), 90) });
    const { headers } = await send("/user");
    t.equal(headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0", namesTime, name);
  }
});

t.test(
  "a pull request is reopened as an issue is, unless merged, replaced or without its branch",
  async (t) => {
    const { repo, rest } = setup();
    const reopen = async (number) => (await rest(`PATCH /issues/${number}`, { state: "open" })).code;
    repo.addPullRequest({ head: "a", state: "merged" });
    for (const head of ["b", "b", "c"]) repo.addPullRequest({ head, state: "closed" });
    t.same([await reopen(1), await reopen(2), await reopen(2), await reopen(3)], [422, 200, 200, 422]);
    repo.headOf = () => undefined;
    t.equal(await reopen(4), 422);
  },
);

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { OPS } from "../../../lib/core/strokes/ops.ts";
import { relayRunner } from "../../../lib/sandbox/mod.ts";
import { matches } from "../../support/match.js";
import { PINNED } from "../../support/relay.js";
import { createWorld, HOUR, isWrite, REPO, scratch } from "../../support/world.js";
import { loadDescription } from "./description.js";

if (!process.env.CI && !existsSync("node_modules/@octokit/openapi")) {
  t.plan(0, "needs: npm install --no-save @octokit/openapi");
  process.exit();
}

/** Every op, with every optional field somewhere. Pull request 1 is a draft. */
const ACTIONS = [
  { op: "issue_create", as: "a", title: "A", body: "a", labels: ["x", "p: 1/2 ü?"], assignees: ["fleet"] },
  { op: "issue_create", as: "b", title: "B" },
  { op: "comment", as: "c", issue: "$a", body: "one" },
  { op: "comment_edit", comment: "$c", body: "two" },
  { op: "labels_add", issue: "$a", labels: ["y"] },
  { op: "labels_remove", issue: "$a", labels: ["x", "p: 1/2 ü?"] },
  { op: "assign", issue: "$a", assignees: ["maintainer"] },
  { op: "unassign", issue: "$a", assignees: ["fleet"] },
  { op: "sub_issue_add", issue: "$a", subIssue: "$b", replaceParent: true },
  { op: "sub_issue_remove", issue: "$a", subIssue: "$b" },
  { op: "blocked_by_add", issue: "$a", blocker: "$b" },
  { op: "blocked_by_remove", issue: "$a", blocker: "$b" },
  { op: "issue_patch", issue: "$a", title: "A2", body: "a2", state: "closed", stateReason: "not_planned" },
  { op: "transfer", issue: "$b", to: "acme/api" },
  { op: "pr_create", as: "p", title: "P", head: "p", base: "main", body: "p", draft: false, labels: ["x"] },
  { op: "pr_draft", pr: "$p" },
  { op: "pr_request_reviewers", pr: 1, reviewers: ["maintainer"], teams: ["core"] },
  { op: "pr_update_branch", pr: 1 },
  { op: "pr_ready", pr: 1 },
  { op: "automerge_enable", pr: 1, method: "squash" },
  { op: "automerge_disable", pr: 1 },
  { op: "workflow_dispatch", workflow: "ci.yml", ref: "main", inputs: { a: "b" } },
  { op: "run_rerun_failed", run: 7 },
];
const WITHOUT_EVIDENCE = /update-branch|dispatches|rerun/;

const POST = "id node_id html_url body user.login author_association created_at";
const ISSUE = `${POST} title state state_reason updated_at repository_url labels.name assignees.login`;
const RUN = "id display_title status created_at html_url";
const under = (key, fields) => fields.replace(/\S+/g, `${key}.$&`);

/** Every REST operation that fleetgate sends, with the fields that it reads of the reply. */
const OPERATIONS = {
  "actions/create-workflow-dispatch": "",
  "actions/download-job-logs-for-workflow-run": "",
  "actions/get-workflow": "state",
  "actions/get-workflow-run": RUN,
  "actions/list-jobs-for-workflow-run": under(
    "jobs",
    "id name conclusion html_url status started_at check_run_url steps",
  ),
  "actions/list-workflow-runs": under("workflow_runs", RUN),
  "actions/list-workflow-runs-for-repo": under("workflow_runs", "id name event"),
  "actions/re-run-workflow-failed-jobs": "",
  "apps/create-installation-access-token": "token expires_at",
  "apps/get-repo-installation": "id",
  "checks/list-annotations": "title message path start_line annotation_level",
  "checks/list-for-ref": "",
  "git/delete-ref": "",
  "issues/add-assignees": "assignees.login",
  "issues/add-blocked-by-dependency": "",
  "issues/add-labels": "",
  "issues/add-sub-issue": "",
  "issues/create": ISSUE,
  "issues/create-comment": POST,
  "issues/create-label": "",
  "issues/delete-label": "",
  "issues/get": ISSUE,
  "issues/get-comment": POST,
  "issues/list-comments": POST,
  "issues/list-dependencies-blocked-by": "id",
  "issues/list-for-repo": ISSUE,
  "issues/list-sub-issues": "id",
  "issues/remove-assignees": "assignees.login",
  "issues/remove-dependency-blocked-by": "",
  "issues/remove-label": "",
  "issues/remove-sub-issue": "",
  "issues/update": ISSUE,
  "issues/update-comment": POST,
  "pulls/create": POST,
  "pulls/get": `${POST} draft merged auto_merge requested_reviewers.login requested_teams.slug`,
  "pulls/merge": "",
  "pulls/request-reviewers": "",
  "pulls/update-branch": "",
  "repos/compare-commits-with-basehead": under("files", "filename previous_filename"),
  "repos/create-dispatch-event": "",
  "repos/get": "full_name archived has_issues permissions.pull permissions.push",
  "repos/get-branch": "name protection.enabled",
  "repos/get-branch-rules": `type ${under("parameters", "allowed_merge_methods required_approving_review_count require_code_owner_review required_status_checks.context")}`,
  "repos/get-collaborator-permission-level": "permission",
  "repos/get-combined-status-for-ref": "",
};

/** Lost replies make fleetgate read each op's evidence. */
async function strokes({ github, repo, worker }) {
  github.addRepo("acme/api");
  repo.addPullRequest({ draft: true, checks: "pending" });
  repo.push("main");
  const when = (request) => isWrite(request) && !WITHOUT_EVIDENCE.test(request.path);
  github.inject({ when, times: 99, fault: "drop-reply" });
  await worker().write({ actions: ACTIONS });
}

async function claims({ worker, ticket, clock }) {
  await worker({ cwd: scratch(), labels: { wontfix: "not now" } }).init();
  clock.sleep(HOUR).then(() => ticket());
  const { claim } = await worker().next({ wait: true });
  await worker().handOff(claim.id, { reason: "It needs a human" });
}

async function landing({ fleet, ticket, run }) {
  ticket();
  const worker = fleet();
  await run(worker.run({ land: true, work: ({ claim }) => worker.pr.open({ claim, title: "Done" }) }));
}

async function evidence({ repo, ticket, worker, run, clock }) {
  ticket();
  const { claim } = await worker().next();
  repo.push("fleetgate/1", { by: "fleet", files: { a: "ours" } });
  const { number } = await worker().pr.open({ claim: claim.id, title: "Done" });
  repo.setCheck(number, "unit", "failure", { log: "not ok" });
  repo.push("main", { files: { a: "theirs" } });
  await run(clock.sleep(HOUR));
  const rework = await worker().next();
  repo.setCheck(number, "unit", "success");
  repo.unreadable = ["contexts"];
  await worker().claim(rework.claim.id);
}

async function relay({ github, repo, clock, worker }) {
  const cwd = scratch();
  const [{ path }] = (await worker({ cwd }).relay.install({ package: PINNED })).files;
  const runner = relayRunner({ fetch: github.fetch, clock });
  const secrets = { FLEETGATE_TOKEN: github.token };
  repo.installWorkflow(path, readFileSync(join(cwd, path), "utf8"), runner, { secrets });
  const sender = worker({ token: github.addToken("maintainer") });
  await sender.write({ actions: [{ op: "issue_create", title: "A" }] }, { relay: true });
}

async function app({ github, worker, sharedHost }) {
  const { id, login, privateKey } = github.addApp("robot");
  github.addRepo("acme/app", { collaborators: { [login]: "write" } });
  const env = { ...sharedHost().env, FLEETGATE_APP_ID: String(id), FLEETGATE_APP_KEY: privateKey };
  await worker({ repo: "acme/app", token: undefined, env }).frontier();
}

async function doctor({ worker }) {
  await worker().doctor();
  await worker().doctor({ live: true, repo: REPO });
}

const requests = [];
for (const scenario of [strokes, claims, landing, evidence, relay, app, doctor]) {
  const world = createWorld();
  await scenario(world);
  requests.push(...world.github.requests.filter(({ path, git }) => !git && path !== "/graphql"));
}
const github = loadDescription("api.github.com");
const idOf = (request) => github.operationOf(request)?.operationId;
const distinct = (items) => [...new Set(items)].sort();
const faultsBy = ({ faultsOf }) =>
  distinct(requests.flatMap((request) => faultsOf(request).map((fault) => `${idOf(request)}: ${fault}`)));

t.test("the scenarios send every op, and every operation", async (t) => {
  t.same(distinct(ACTIONS.map(({ op }) => op)), distinct(Object.keys(OPS)));
  t.same(distinct(requests.map(idOf)), Object.keys(OPERATIONS));
});

t.test("every request is as GitHub describes it", async (t) => {
  t.same(faultsBy(github), []);
});

t.test("Enterprise Server 3.19 describes all but the routes of sub-issues", async (t) => {
  t.same(faultsBy(loadDescription("ghes-3.19")), [
    "issues/add-sub-issue: no such operation",
    "issues/list-sub-issues: no such operation",
    "issues/remove-sub-issue: no such operation",
  ]);
});

t.test("the sandbox answers with statuses that GitHub describes", async (t) => {
  // Conditional requests are documented for the whole API, not by operation.
  const odd = requests.filter(
    (sent) => ![0, 304].includes(sent.status) && !github.operationOf(sent).responses[sent.status],
  );
  t.same(distinct(odd.map((request) => `${idOf(request)}: ${request.status}`)), []);
});

t.test("every field that is read of a reply is described", async (t) => {
  for (const [id, fields] of Object.entries(OPERATIONS)) {
    const missing = (fields.match(/\S+/g) ?? []).filter((field) => !github.repliesWith(id, field));
    t.same(missing, [], id);
  }
  t.notOk(github.repliesWith("issues/get", "labels.login"));
});

t.test("a wrong request fails", async (t) => {
  for (const [id, change, fault] of [
    ["issues/create", { method: "PUT" }, /no such operation/],
    ["issues/remove-sub-issue", { path: "/repos/acme/shop/issues/1/sub_issues" }, /no such operation/],
    ["issues/get", { path: "/repos/acme/shop/issues/undefined" }, /issue_number must be integer/],
    ["issues/list-for-repo", { query: { order: "desc" } }, /query must NOT have additional/],
    ["issues/list-for-repo", { query: { sort: "number" } }, /sort must be equal to one of/],
    ["issues/list-comments", { query: { since: "1700000000" } }, /since must match format/],
    ["issues/create", { body: { body: "a" } }, /required property 'title'/],
    ["issues/create", { body: undefined }, /body must be object/],
    ["issues/update", { body: { stateReason: "completed" } }, /must NOT have additional/],
    ["issues/add-sub-issue", { body: { sub_issue_id: "7" } }, /must be integer/],
    ["issues/remove-label", { body: { name: "x" } }, /body must NOT be valid/],
  ]) {
    const request = requests.find((request) => idOf(request) === id);
    matches(t, github.faultsOf({ ...request, ...change }), [fault], id);
  }
});

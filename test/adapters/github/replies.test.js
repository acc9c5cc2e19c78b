import t from "tap";
import { connect } from "../../../lib/adapters/connect.ts";
import { secretsFor } from "../../../lib/core/relay/workflow.ts";
import { matches, rejects } from "../../support/match.js";
import { createWorld, isWrite, platformOf, REPO, reasons } from "../../support/world.js";

// Replies that GitHub gives, and the sandbox does not of its own accord.

const named = (name) => (request) => request.operation === name;
const inA200 = (error) => ({ status: 200, body: { errors: [error] } });
const forbidden = (...path) => ({ type: "FORBIDDEN", path, message: "Resource not accessible" });
/** A fault that lets `change` edit the data of the true reply, and return its errors. */
const edited = (change) => async (_, proceed) => {
  const { data } = await (await proceed()).json();
  return Response.json({ data, errors: change(data) });
};

t.test("a refusal that quotes the words 'rate limit' stops nobody", async (t) => {
  const { github, ticket, worker, writes } = createWorld();
  ticket();
  const errors = [{ resource: "Label", field: "name", code: "invalid", value: "rate limit" }];
  github.inject({ when: isWrite, fault: { status: 422, body: { message: "Validation Failed", errors } } });
  const actions = [{ op: "labels_add", issue: 1, labels: ["rate limit"] }];
  await rejects(t, worker().write({ actions }), { code: "github-refused" });
  t.equal(writes().filter(isWrite).length, 1);
});

t.test("an invalid variable is a refusal, not a write that may have landed", async (t) => {
  const { github, repo, worker, writes } = createWorld();
  repo.addPullRequest({ checks: "pending" });
  const message = "Variable $a of type EnablePullRequestAutoMergeInput! was provided invalid value for sha";
  github.inject({ when: isWrite, times: 9, fault: inA200({ message }) });
  const actions = [{ op: "automerge_enable", pr: 1, sha: "d5914a8" }];
  await rejects(t, worker().write({ actions }), { code: "github-refused" });
  t.equal(writes().filter(isWrite).length, 1);
});

t.test("any field that the server lacks is named, and not asked for again", async (t) => {
  const { github, worker } = createWorld();
  github.inject({
    when: named("Candidates"),
    fault: inA200({ message: "Field 'fullDatabaseId' doesn't exist on type 'Issue'" }),
  });
  await rejects(t, worker().frontier(), { code: "unsupported-server", message: /too old.*fullDatabaseId/ });
});

t.test("the fix names the permission that GitHub asks for", async (t) => {
  const { github, worker } = createWorld();
  const headers = { "x-accepted-github-permissions": "actions=write" };
  github.inject({ when: isWrite, fault: { status: 403, headers, body: { message: "Not accessible" } } });
  await rejects(t, worker().write({ actions: [{ op: "run_rerun_failed", run: 7 }] }), {
    code: "no-permission",
    fix: /actions=write/,
  });
  matches(t, secretsFor({}), [/Actions: read, or write if/], "and so does the Relay's set-up");
});

t.test("a blocker whose repository is forbidden blocks, and spoils nothing", async (t) => {
  const { github, ticket, worker } = createWorld();
  ticket({ blockedBy: [ticket({ labels: [] }).number] });
  const hide = ({ repository }) => {
    repository.issues.nodes[0].blockedBy.nodes = [null];
    return [forbidden("repository", "issues", "nodes", 0, "blockedBy", "nodes", 0, "repository")];
  };
  github.inject({ when: named("FirstCandidates"), fault: edited(hide) });
  t.same(reasons(await worker().frontier()), { 2: "blocked" });
});

t.test("an issue deleted before its history is read has none", async (t) => {
  const { options, run } = createWorld();
  t.same(await run(platformOf(connect(options())).histories(["I_gone"])), []);
});

t.test("without a rollup of checks, the merge state stands in", async (t) => {
  for (const [hidden, mergeStateStatus, checks] of [
    [true, "CLEAN", "none"],
    [true, "UNSTABLE", "pending"],
    [true, "BLOCKED", "pending"],
    [false, "UNSTABLE", "pending"],
    [false, "BLOCKED", "none"],
  ]) {
    const { github, repo, options, run } = createWorld();
    repo.addPullRequest();
    const hide = ({ repository }) => {
      Object.assign(repository.k0, { rollup: null, mergeStateStatus });
      return hidden ? [forbidden("repository", "k0", "rollup")] : undefined;
    };
    github.inject({ when: named("Mergeability"), fault: edited(hide) });
    matches(
      t,
      await run(platformOf(connect(options())).mergeability(REPO, [1])),
      [{ checks: { rollup: checks } }],
      mergeStateStatus,
    );
  }
});

t.test("results that the sender may not read are unconfirmed", async (t) => {
  const { github, options, run } = createWorld();
  github.inject({ when: ({ path }) => path.endsWith("/annotations"), fault: { status: 403 } });
  await rejects(t, run(platformOf(connect(options())).annotationsOf(REPO, 1)), {
    exitCode: 6,
    fix: /Checks: read/,
  });
});

t.test("a reason that GitHub ignores on a closed issue is reported", async (t) => {
  const { repo, ticket, worker } = createWorld();
  repo.close(ticket().number, "completed");
  const actions = [{ op: "issue_patch", issue: 1, state: "closed", stateReason: "not_planned" }];
  await rejects(t, worker().write({ actions }), { message: /silently ignored the reason not_planned/ });
});

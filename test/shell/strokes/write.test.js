import t from "tap";
import { OPS } from "../../../lib/core/strokes/ops.ts";
import { matches, rejects } from "../../support/match.js";
import { creates, createWorld, isWrite, mortal, nth } from "../../support/world.js";

const statuses = ({ results }) => results.map(({ status }) => status);

const FEATURE = {
  requestId: "feature-1",
  actions: [
    { op: "issue_create", as: "spec", title: "Spec", body: "Why" },
    { op: "issue_create", as: "ticket", title: "Ticket", body: "Part of {{spec}}" },
    { op: "sub_issue_add", issue: "$spec", subIssue: "$ticket" },
    { op: "comment", issue: "$ticket", body: "Hello" },
    { op: "pr_create", title: "Work", head: "work", labels: ["a"] },
    { op: "labels_add", issue: "$ticket", labels: ["b"] },
  ],
};
const FEATURE_WRITES = 7;

function assertOneOfEach(t, { repo }, message) {
  const shown = [...repo.items.values()].map(({ title, labels, comments }) => [
    title,
    labels,
    comments.length,
  ]);
  t.same(
    shown,
    [
      ["Spec", [], 0],
      ["Ticket", ["b"], 1],
      ["Work", ["a"], 0],
    ],
    message,
  );
  matches(t, repo.issue(2), { body: /^Part of #1\n\n<!-- fleetgate:stroke:v1:/, parent: { number: 1 } });
}

t.test("every op does its work", async (t) => {
  const { github, repo, fleet, run } = createWorld();
  const api = github.addRepo("acme/api");
  api.addIssue();
  repo.addPullRequest({ draft: true, checks: "pending" });
  repo.push("main");
  const actions = [
    { op: "issue_create", as: "a", title: "A", labels: ["x", "p: 1/2"] },
    { op: "issue_create", as: "b", title: "B" },
    { op: "comment", as: "c", issue: "$a", body: "one" },
    { op: "comment_edit", comment: "$c", body: "two" },
    { op: "labels_add", issue: "$a", labels: ["y"] },
    { op: "labels_remove", issue: "$a", labels: ["x", "p: 1/2"] },
    { op: "assign", issue: "$a", assignees: ["fleet", "maintainer"] },
    { op: "unassign", issue: "$a", assignees: ["fleet"] },
    { op: "sub_issue_add", issue: "$a", subIssue: "$b" },
    { op: "sub_issue_remove", issue: 2, subIssue: 3 },
    { op: "blocked_by_add", issue: "$a", blocker: "acme/api#1" },
    { op: "blocked_by_add", issue: "$a", blocker: "$b" },
    { op: "blocked_by_remove", issue: "$a", blocker: "$b" },
    { op: "issue_patch", issue: "$a", title: "A2", state: "closed", stateReason: "not_planned" },
    { op: "transfer", issue: "$b", to: "acme/api" },
    { op: "comment", issue: "$b", body: "It moved" },
    { op: "pr_create", as: "p", title: "P", head: "p" },
    { op: "pr_draft", pr: "$p" },
    { op: "pr_request_reviewers", pr: 1, reviewers: ["maintainer"] },
    { op: "pr_update_branch", pr: 1 },
    { op: "pr_ready", pr: 1 },
    { op: "automerge_enable", pr: 1, method: "squash" },
    { op: "automerge_disable", pr: 1 },
    { op: "workflow_dispatch", workflow: "ci.yml", inputs: { a: "b" } },
    { op: "run_rerun_failed", run: 7 },
  ];
  t.same(new Set(actions.map(({ op }) => op)).size, Object.keys(OPS).length);
  t.same(
    statuses(await run(fleet().write({ actions }))),
    actions.map(() => "done"),
  );
  matches(t, repo.issue(2), {
    title: "A2",
    state: "closed",
    assignees: ["maintainer"],
    comments: [{ body: /^two/ }],
  });
  t.same([repo.issue(2).labels, repo.issue(2).blockedBy.length], [["y"], 1]);
  matches(t, api.issue(2), { title: "B", comments: [{ body: /^It moved/ }] });
  matches(
    t,
    [repo.pullRequest(1), repo.pullRequest(4)],
    [{ draft: false, requestedReviewers: ["maintainer"] }, { draft: true }],
  );
  matches(t, [repo.workflowDispatches, repo.reruns], [[{ ref: "main", inputs: { a: "b" } }], [{ runId: 7 }]]);
});

t.test("a lost request or reply at any write is made good in the same call", async (t) => {
  for (const fault of ["drop-reply", "drop-request", { status: 502 }]) {
    for (let n = 0; n < FEATURE_WRITES; n++) {
      const world = createWorld({ listingLagMs: 120_000 });
      world.github.inject({ when: nth(n, isWrite), fault });
      t.same(new Set(statuses(await world.run(world.fleet().write(FEATURE)))), new Set(["done"]));
      assertOneOfEach(t, world, `${JSON.stringify(fault)} at write ${n}`);
    }
  }
});

t.test("killed at any write, the same requestId finishes the rest, from any host", async (t) => {
  for (const moment of ["before", "after"]) {
    for (let n = 0; n < FEATURE_WRITES; n++) {
      for (const elsewhere of [false, true]) {
        const world = createWorld({ listingLagMs: 120_000 });
        const host = world.sharedHost();
        const { died, ...doomed } = mortal(world, moment, nth(n, isWrite));
        world.fleet({ ...host, ...doomed }).write(FEATURE);
        await world.run(died);
        await world.run(world.fleet(elsewhere ? {} : host).write(FEATURE));
        assertOneOfEach(t, world, `killed ${moment} write ${n}, resent ${elsewhere ? "elsewhere" : "there"}`);
        t.equal(world.writes().filter(isWrite).length, FEATURE_WRITES, "nothing was repeated");
      }
    }
  }
});

t.test("senders that share a ledger may send one id at once", async (t) => {
  const world = createWorld({ latency: { requestMs: 700 } });
  const host = world.sharedHost();
  await world.run(Promise.all([1, 2, 3].map(() => world.fleet(host).write(FEATURE))));
  assertOneOfEach(t, world);
  t.equal(world.writes().filter(isWrite).length, FEATURE_WRITES);
});

t.test("hosts that send one id at once create nothing twice, though a write is lost", async (t) => {
  for (const fault of [undefined, { status: 502 }]) {
    const world = createWorld({ latency: { requestMs: 700 } });
    if (fault) world.github.inject({ when: nth(1, isWrite), fault });
    await world.run(Promise.all([1, 2, 3].map(() => world.fleet().write(FEATURE))));
    assertOneOfEach(t, world);
  }
});

t.test("a host that waited long for its turn finds what another created meanwhile", async (t) => {
  const { clock, fleet, repo, run, ticket } = createWorld();
  ticket();
  const stroke = { requestId: "x", actions: [{ op: "comment", issue: 1, body: "Hello" }] };
  const patient = fleet({ pace: { gap: "12m" } });
  await run(patient.pace.exec(async () => {}));
  const slow = patient.write(stroke);
  await clock.advance(60_000);
  await run(fleet().write(stroke));
  t.same(statuses(await run(slow)), ["already-done"]);
  t.equal(repo.issue(1).comments.length, 1);
});

t.test("the same id with other actions is refused, on any host", async (t) => {
  const { fleet, run, writes, sharedHost } = createWorld();
  const host = sharedHost();
  await run(fleet(host).write({ requestId: "x", actions: creates(1) }));
  for (const where of [host, {}]) {
    await rejects(t, run(fleet(where).write({ requestId: "x", actions: creates(2) })), {
      exitCode: 2,
      message: /already used/,
    });
  }
  t.equal(writes().filter(isWrite).length, 1);
});

t.test("a stranger's copy of a marker proves nothing", async (t) => {
  const stroke = { requestId: "x", actions: creates(1) };
  const first = createWorld();
  await first.run(first.fleet().write(stroke));
  const { repo, fleet, run } = createWorld();
  repo.addIssue({ author: "stranger", body: first.repo.issue(1).body });
  matches(t, (await run(fleet().write(stroke))).results, [{ status: "done", number: 2 }]);
});

t.test("what leaves no evidence stays unconfirmed", async (t) => {
  const { github, repo, fleet, run, sharedHost } = createWorld();
  const stroke = {
    requestId: "x",
    actions: [...creates(1), { op: "workflow_dispatch", workflow: "ci.yml" }, ...creates(1)],
  };
  const host = sharedHost();
  github.inject({ when: nth(1, isWrite), fault: "drop-reply" });
  for (const where of [host, host, {}]) {
    await rejects(t, run(fleet(where).write(stroke)), {
      exitCode: 6,
      details: { results: [{}, { status: "unconfirmed" }, { status: "not-run" }] },
    });
  }
  t.equal(repo.workflowDispatches.length, 1);
});

t.test("it stops at the first failure, and reports what GitHub ignored", async (t) => {
  const { ticket, fleet, run } = createWorld();
  ticket();
  const actions = [
    { op: "labels_remove", issue: 1, labels: ["absent"] },
    { op: "issue_create", title: "x", assignees: ["nobody"] },
    { op: "assign", issue: 1, assignees: ["nobody"] },
    { op: "comment", issue: 1, body: "x" },
  ];
  await rejects(t, run(fleet().write({ actions })), {
    exitCode: 5,
    message: /silently ignored assignee nobody/,
    details: {
      results: [
        { status: "already-done" },
        { status: "done", ignored: ["assignee nobody"] },
        { status: "failed" },
        { status: "not-run" },
      ],
    },
  });
});

t.test("a comment on an issue that has moved lands where it now is", async (t) => {
  const { github, ticket, fleet, run } = createWorld();
  ticket();
  const api = github.addRepo("acme/api");
  await run(
    fleet().write({
      actions: [
        { op: "transfer", issue: 1, to: "acme/api" },
        { op: "comment", issue: 1, body: "Kept" },
      ],
    }),
  );
  matches(t, api.issue(1).comments, [{ body: /^Kept/ }]);
});

t.test("any fault names its action and field, and nothing is sent", async (t) => {
  const { github, fleet } = createWorld();
  for (const [action, message, fix] of [
    [{ op: "coment" }, 'Action 2: "op" cannot be "coment"', '"comment"'],
    [null, "Action 2 cannot be null", "an object"],
    [{ op: "comment", issue: 1 }, 'Action 2 (comment): "body" is missing', "Add it"],
    [{ op: "comment", issue: 1, bdy: "x" }, /"bdy" is not a known key$/, '"body"'],
    [{ op: "comment", issue: 1, body: " " }, /"body" is empty$/, "Fill"],
    [
      { op: "comment", issue: 1, body: "x".repeat(65_536) },
      /"body" cannot be 65536 characters long$/,
      "Shorten",
    ],
    [{ op: "comment", issue: "$later", body: "x" }, /"issue" names \$later/, '"as"'],
    [{ op: "issue_create", as: "me", title: "x", body: "{{me}}" }, /before it is created$/, "first"],
    [{ op: "issue_create", title: "x".repeat(257) }, /"title"/, "256"],
    [{ op: "issue_patch", issue: 1 }, /"title" is missing$/, "at least one"],
    [{ op: "labels_remove", issue: 1, labels: [".."] }, /"labels\.0"/, "a name"],
    [{ op: "labels_add", issue: 0, labels: ["a"] }, /"issue" cannot be 0$/, "whole number"],
  ]) {
    await rejects(t, fleet().write({ actions: [...creates(1), action] }), {
      exitCode: 2,
      message,
      fix: new RegExp(fix),
    });
  }
  await rejects(t, fleet().write({ requestId: "a-->b", actions: creates(1) }), { message: /"requestId"/ });
  t.same(github.requests, []);
});

t.test("a reply that is lost after a long pause is still found", async (t) => {
  const { github, repo, worker, clock } = createWorld();
  const lostLate = (_, proceed) =>
    proceed()
      .then(() => clock.sleep(3_600_000))
      .then(() => new Response("", { status: 502 }));
  github.inject({ when: isWrite, fault: lostLate });
  matches(t, await worker().write({ actions: creates(1) }), { results: [{ status: "done", number: 1 }] });
  t.equal(repo.items.size, 1);
});

t.test("a number in quotes is the same action", async (t) => {
  const { worker, ticket, repo } = createWorld();
  ticket();
  for (const issue of ["1", "#1", 1]) {
    const { results } = await worker().write({
      requestId: "r",
      actions: [{ op: "comment", issue, body: "Hi" }],
    });
    matches(t, results, [{ number: 1 }]);
  }
  t.equal(repo.issue(1).comments.length, 1);
});

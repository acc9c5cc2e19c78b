import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { relayRunner } from "../../../lib/sandbox/mod.ts";
import { matches, rejects } from "../../support/match.js";
import { violations } from "../../support/pace-rules.js";
import { PINNED } from "../../support/relay.js";
import { creates, createWorld, gaps, HOUR, isWrite, REPO, scratch, times } from "../../support/world.js";

const MINUTE = 60_000;
const dispatch = ({ path }) => path.endsWith("/dispatches");
const all = (status, count = 1) => ({ results: Array(count).fill({ status }) });

/** A world whose repository has the Relay. `slowMs` is how long each run takes to set up. */
async function withRelay({ slowMs = 0, install, startDelayMs, sandbox } = {}) {
  const world = createWorld(sandbox);
  const { github, repo, clock } = world;
  const cwd = scratch();
  const { files } = await world.fleet({ cwd }).relay.install({ package: PINNED, ...install });
  const execute = relayRunner({ fetch: github.fetch, clock });
  const runner = (job) => clock.sleep(slowMs, job.signal).then(() => execute(job));
  repo.installWorkflow(files[0].path, readFileSync(join(cwd, files[0].path), "utf8"), runner, {
    secrets: { FLEETGATE_TOKEN: github.token },
    startDelayMs,
  });

  const token = github.addToken("maintainer");
  const start = (actions, more) => world.fleet({ token }).write({ actions, ...more }, { relay: true });
  const event = (actions, more) => ({
    sender: { login: "maintainer" },
    client_payload: { version: 1, requestId: "r", dispatchId: "d", sentAt: clock.now(), actions, ...more },
  });
  const relayed = () => world.writes().filter(({ login, lease }) => login === "fleet" && !lease);
  return { ...world, start, event, relayed, send: (...args) => world.run(start(...args)) };
}

t.test("the gaps, the pacing and the ceiling", async (t) => {
  for (const [n, gap, pacing, ceiling] of [
    [1, 0, 0, 5],
    [2, 3000, 0, 5],
    [3, 3000, 0, 5],
    [4, 3000, 0, 5],
    [5, 30_000, 2, 7],
    [11, 30_000, 5, 10],
  ]) {
    const { send, relayed, events } = await withRelay();
    const report = await send(creates(n));
    t.same(
      report.results.map(({ status, number }) => [status, number]),
      times(n, (i) => ["done", i + 1]),
    );
    t.same(
      [gaps(relayed()), report.pacing.pacingMs, report.relay.ceilingMs],
      [Array(n - 1).fill(gap), pacing * MINUTE, ceiling * MINUTE],
    );
    matches(
      t,
      events.find(({ type }) => type === "notice").message,
      new RegExp(`^waiting up to ${ceiling} min `),
    );
  }
});

t.test("over budget, the packer refuses, and so does the executor", async (t) => {
  for (const n of [12, 15, 20]) {
    const { send, event, worker, github } = await withRelay();
    await rejects(t, send(creates(n)), {
      exitCode: 2,
      message: /over the Relay's budget of 5 min/,
      fix: /direct "write".*pace announce/,
    });
    matches(t, await worker().relay.execute({ event: event(creates(n)) }), {
      error: { code: "invalid-input", message: /budget/ },
    });
    t.same(github.requests, []);
  }
});

t.test("a payload that skipped the packer is refused with no request", async (t) => {
  const { event, worker, github, send } = await withRelay();
  const labels = times(21, () => ({ op: "labels_add", issue: 1, labels: ["a"] }));
  for (const bad of [
    {},
    event("x"),
    event(labels),
    event([{ op: "rm" }]),
    event(creates(1), { version: 2 }),
    event(creates(1), { senders: "*" }),
  ]) {
    matches(t, await worker().relay.execute({ event: bad }), { error: { code: "invalid-input" } });
  }
  await rejects(t, send(creates(2, { body: "é".repeat(20_000) })), { exitCode: 2, message: /bytes/ });
  t.same(github.requests, []);
});

t.test(
  "a batched run may outlast the ordinary ceiling by exactly its pacing; an unbatched one may not",
  async (t) => {
    const batched = (slowMs) => withRelay({ slowMs }).then(({ send }) => send(creates(5)));
    matches(t, await batched(5 * MINUTE - 1000), all("done", 5));
    await rejects(t, batched(5 * MINUTE + 1000), { exitCode: 6, message: /not ended within 7 min/ });
    await rejects(t, (await withRelay({ slowMs: 7 * MINUTE - 1000 })).send(creates(1)), {
      exitCode: 6,
      details: all("unconfirmed"),
    });
  },
);

t.test("a sender is refused unless it is served and may write everywhere that it touches", async (t) => {
  const cases = [
    [{ senders: ["someone"] }, creates(1), /not among the senders/],
    [{}, creates(1, { repo: "acme/api" }), /acme\/api is not among the repositories/],
    [
      { repos: [REPO, "acme/api"] },
      [{ op: "blocked_by_add", issue: 1, blocker: "acme/api#1" }],
      /may not write to acme\/api/,
    ],
    [
      { repos: [REPO, "acme/api"] },
      [{ op: "transfer", issue: 1, to: "acme/api" }],
      /may not write to acme\/api/,
    ],
  ];
  for (const [install, actions, message] of cases) {
    const { send, github, writes } = await withRelay({ install });
    github.addRepo("acme/api", { collaborators: { maintainer: "read" } });
    await rejects(t, send(actions), { exitCode: 4, message, details: all("not-run") });
    t.same(
      writes().filter((request) => isWrite(request) && !dispatch(request)),
      [],
    );
  }
});

t.test("it does not follow an issue into a repository that it does not serve", async (t) => {
  const { send, github, ticket, worker } = await withRelay();
  const secret = github.addRepo("acme/secret");
  ticket();
  await worker().write({ actions: [{ op: "transfer", issue: 1, to: "acme/secret" }] });
  await rejects(t, send([{ op: "comment", issue: 1, body: "x" }]), { exitCode: 5 });
  await rejects(t, send([{ op: "transfer", issue: 1, to: REPO }]), { exitCode: 5, message: /has moved/ });
  t.same(secret.issue(1).comments, []);
});

t.test("a runner that cannot push exits 10, after the sender check and before any write", async (t) => {
  const { send, github, relayed } = await withRelay();
  github.inject({
    when: ({ lease }) => lease,
    times: 99,
    fault: { status: 403, body: { message: "No" } },
  });
  await rejects(t, send(creates(5)), { exitCode: 10, details: all("not-run", 5) });
  t.same([relayed(), github.requests.some(({ path }) => path.endsWith("/permission"))], [[], true]);
});

t.test("ten senders at once: nothing dropped, nothing twice, and no burst across runs", async (t) => {
  const { start, run, repo, relayed } = await withRelay({ sandbox: { latency: { requestMs: 300 } } });
  const sizes = [4, 4, 1, 6, 3, 4, 11, 2, 4, 4];
  const reports = await run(
    Promise.all(
      sizes.map((n, sender) => start(times(n, (i) => ({ op: "issue_create", title: `${sender}.${i}` })))),
    ),
  );
  t.same(
    reports.map(({ results }) => results.filter(({ status }) => status === "done").length),
    sizes,
  );
  t.same(
    [repo.items.size, new Set([...repo.items.values()].map(({ title }) => title)).size, repo.runs.length],
    [43, 43, 10],
  );
  t.same(violations(relayed()), []);
});

t.test("a run that is cut off leaves its writes on the board for the next", async (t) => {
  const { start, send, repo, clock, github, relayed } = await withRelay();
  const first = rejects(t, start(creates(4), { requestId: "cut" }), {
    exitCode: 6,
    message: /without leaving its results/,
  });
  while (relayed().length < 3) await clock.advance(500);
  const lift = github.inject({ when: ({ login }) => login === "fleet", times: 99, fault: "drop-request" });
  repo.cancelRun(repo.runs[0].id);
  await clock.run(first);
  lift();
  await send(creates(4, { title: "Other" }));
  t.same(
    (await send(creates(4), { requestId: "cut" })).results.map(({ status }) => status),
    [...Array(3).fill("already-done"), "done"],
  );
  t.same(violations(relayed()), []);
});

t.test(
  "a Stroke that the fleet's pace would push past its time is refused before its first write",
  async (t) => {
    const { event, worker, relayed } = await withRelay();
    const execute = (n, requestId) =>
      worker({ pace: { hourly: 6 } }).relay.execute({ event: event(creates(n), { requestId }) });
    t.notOk((await execute(4, "a")).error);
    matches(t, await execute(4, "b"), {
      ...all("not-run", 4),
      error: { code: "throttled", fix: /Come back at/ },
    });
    t.equal(relayed().length, 4);
  },
);

t.test("a lost dispatch is looked for, and harmless if sent twice", async (t) => {
  const actions = [
    { op: "workflow_dispatch", workflow: "ci.yml" },
    { op: "run_rerun_failed", run: 1 },
  ];
  for (const [fault, listingLagMs, runs] of [
    ["drop-reply", 0, 1],
    ["drop-request", 0, 1],
    ["drop-reply", 50_000, 2],
  ]) {
    const { send, github, repo, clock } = await withRelay({ sandbox: { listingLagMs } });
    github.inject({ when: dispatch, fault });
    matches(t, await send(actions), all("done", 2));
    await clock.advance(HOUR);
    t.same([repo.runs.length, repo.workflowDispatches.length, repo.reruns.length], [runs, 1, 1]);
  }
});

t.test("no workflow, no run, a cancelled run and a late one are each said in those words", async (t) => {
  const stroke = { requestId: "mine", actions: creates(1) };
  await rejects(t, createWorld().worker().write(stroke, { relay: true }), {
    exitCode: 3,
    message: /No Relay workflow is installed/,
    fix: /mine/,
  });

  const slow = await withRelay();
  const later = (_, proceed) =>
    void slow.clock.sleep(4 * MINUTE).then(proceed) || new Response(null, { status: 204 });
  slow.github.inject({ when: dispatch, fault: later });
  await rejects(t, slow.send(creates(1), stroke), {
    exitCode: 6,
    message: /run never appeared/,
    fix: /mine/,
  });

  const cancelled = await withRelay();
  cancelled.clock.sleep(2000).then(() => cancelled.repo.cancelRun(cancelled.repo.runs[0].id));
  await rejects(t, cancelled.send(creates(1)), { message: /before it started/, details: all("not-run") });

  const late = await withRelay({ startDelayMs: 3 * HOUR });
  await rejects(t, late.send(creates(1)), { message: /did not start/, details: all("not-run") });

  for (const { clock, repo, relayed } of [slow, late]) {
    await clock.advance(4 * HOUR);
    t.same(
      [repo.runs[0].exitCode, relayed()],
      [5, []],
      "a run that starts after its sender gave up writes nothing",
    );
  }
});

t.test("a run that starts late needs Actions: read, and says so without it", async (t) => {
  const { repo, clock, event, worker, relayed } = await withRelay();
  repo.unreadable = ["actions"];
  const execute = (sentAt) =>
    worker({ env: { GITHUB_RUN_ID: "1" } }).relay.execute({ event: event(creates(1), { sentAt }) });
  matches(t, await execute(clock.now() - 2 * MINUTE), {
    ...all("not-run"),
    error: { code: "no-permission" },
  });
  t.same(relayed(), []);
  matches(t, await execute(clock.now()), all("done"));
});

import t from "tap";
import { matches, rejects, throws } from "../../support/match.js";
import { createWorld, HOUR, mortal, nth, times } from "../../support/world.js";

const queueRead = ({ operation }) => operation === "Queue";
const pull = { head: "work", title: "Work" };

function withQueue(open, sandbox) {
  const world = createWorld(sandbox);
  times(3, () => world.ticket());
  times(open, (i) => world.repo.addPullRequest({ head: `old-${i}` }));
  return world;
}

t.test("drafts count, other authors' do not, even among 1,000", async (t) => {
  const { repo, worker, writes } = withQueue(0);
  for (let i = 0; i < 1005; i++)
    repo.addPullRequest({ head: `b${i}`, author: i % 251 === 0 ? "fleet" : "stranger", draft: i < 600 });
  const gate = await worker().gate();
  t.has(gate, { open: false, queue: 5, reserved: 0, cap: 5, lanes: ["cleanup", "code-quality", "infra"] });
  t.same(
    gate.pullRequests.map(({ number }) => number),
    [4, 255, 506, 757, 1008],
  );
  matches(t, gate.fix, /close 1 of them \(drafts count, and 3 are\), or set "gate.cap" to 6/);
  t.has(await worker({ gate: { authors: ["*"], caps: { "Acme/Shop": 2000 } } }).gate(), {
    open: true,
    queue: 1005,
  });

  matches(t, await worker().next(), { claim: null, gate: { open: false } });
  await rejects(t, worker().pr.open(pull), {
    exitCode: 11,
    message: /#4, #255/,
    fix: /Lanes still open: cleanup/,
  });
  t.same(writes(), []);
});

t.test("a Claim's slot is its own, and becomes its pull request", async (t) => {
  const { repo, worker, clock } = withQueue(4, { listingLagMs: 60_000 });
  const { claim } = await worker().next();
  t.has(await worker().gate(), { open: false, queue: 4, slots: [claim.id] });
  await rejects(t, worker().pr.open(pull), { exitCode: 11 });

  const opened = await worker().pr.open({ ...pull, claim: claim.id, body: "```\nunclosed", draft: true });
  matches(t, repo.pullRequest(opened.number), { body: /^Closes #1\n\n```/, draft: true });
  t.has(await worker().gate(), { queue: 5, reserved: 0 }, "it is counted before any listing shows it");
  t.same(await worker().pr.open({ ...pull, claim: claim.id }), { ...opened, created: false });
  await clock.advance(9 * HOUR);
  matches(t, await worker().status(), { tickets: [{ state: "in-review" }], gate: { queue: 5 } });
});

t.test(
  "a pull request opened by other means takes its slot's place, and a lapsed Claim has none",
  async (t) => {
    const { repo, worker, clock } = withQueue(0);
    await worker().next();
    await worker().next();
    repo.addPullRequest({ head: "own", body: "Fixes #1" });
    t.has(await worker().gate(), { queue: 1, reserved: 1 });
    await clock.advance(3 * HOUR);
    t.has(await worker().gate(), { queue: 1, reserved: 0 });
  },
);

t.test("an internal Lane, or a Ticket whose pull request is open, needs no slot", async (t) => {
  const { repo, worker } = withQueue(4);
  const first = await worker().next();
  repo.addPullRequest({ head: "fleetgate/1", body: "Closes #1" });
  await worker().release(first.claim.id);
  matches(t, await worker().next(), { ticket: { number: 1 }, brief: /Its pull request is #8/ });
  t.equal((await worker().next()).claim, null);
  repo.label(3, "cleanup");
  const { claim, ticket } = await worker().next({ lane: "Cleanup" });
  t.equal(ticket.number, 3, "only a Ticket with the Lane's label");
  await rejects(t, worker().pr.open({ ...pull, claim: claim.id }), { exitCode: 11 });
});

t.test("the queue is counted again after a wait for the pace", async (t) => {
  const { repo, worker, clock, board } = withQueue(4);
  const fleet = worker();
  await fleet.pace.exec(
    async () => void clock.sleep(1000).then(() => repo.addPullRequest({ head: "sneaked" })),
  );
  await rejects(t, fleet.pr.open(pull), { exitCode: 11 });
  t.same(board().locks, []);
});

t.test("--wait opens once there is room", async (t) => {
  const { repo, worker, clock } = withQueue(5);
  clock.sleep(HOUR).then(() => repo.close(4));
  matches(t, await worker().pr.open({ ...pull, wait: true }), { number: 9, created: true });
});

t.test("an unknown queue opens nothing, gives no slot, and closes no Lane", async (t) => {
  const { github, worker, writes } = withQueue(9);
  github.inject({ when: queueRead, times: 999, fault: { status: 502 } });
  await rejects(t, worker().pr.open(pull), { exitCode: 5 });
  await rejects(t, worker().next(), { exitCode: 5 });
  t.same(writes(), []);
  matches(t, await worker().lanes(), {
    temporarilyUnavailable: { length: 0 },
    signals: { "pr-queue": null },
    unknown: { "pr-queue": /502/ },
  });
});

t.test("observe refuses nothing and says so; off says nothing", async (t) => {
  for (const mode of ["observe", "off"]) {
    const { worker, events } = withQueue(9);
    const fleet = worker({ gate: { mode } });
    matches(
      t,
      [await fleet.next({ lane: "github-triage" }), await fleet.pr.open(pull), await fleet.gate()],
      [{ ticket: { number: 1 } }, { created: true }, { open: true }],
    );
    t.equal(
      events.some(({ type }) => type === "observed"),
      mode === "observe",
    );
  }
});

t.test("a holder of the lock that is killed, fails or hangs blocks nobody for two minutes", async (t) => {
  const holders = {
    killed(world) {
      const { died, ...doomed } = mortal(world, "before", ({ url }) => url.endsWith("/pulls"));
      world.fleet(doomed).pr.open(pull);
      return died;
    },
    fails: ({ fleet }) =>
      rejects(
        t,
        fleet().pr.exec(() => Promise.reject(new Error("no"))),
        { message: "no" },
      ),
    hangs: ({ fleet, clock }) =>
      new Promise((started) =>
        fleet()
          .pr.exec(({ signal }) => started() || clock.sleep(HOUR, signal))
          .catch(() => {}),
      ),
  };
  for (const [name, hold] of Object.entries(holders)) {
    const world = withQueue(4);
    await world.run(hold(world));
    const start = world.clock.now();
    matches(t, await world.worker().pr.open({ ...pull, head: "next" }), { created: true });
    t.ok(world.clock.now() - start < (name === "fails" ? 1 : 120_000), name);
  }
});

t.test("pr exec delivers the Claim whose pull request its work opened", async (t) => {
  const { repo, worker, clock } = withQueue(4, { listingLagMs: 60_000 });
  const { claim } = await worker().next();
  t.equal(
    await worker().pr.exec(
      async () => repo.addPullRequest({ head: "any", body: "Closes #1", createdAt: clock.now() }).number,
      { claim: claim.id },
    ),
    8,
  );
  matches(t, await worker().status(), { tickets: [{ state: "in-review" }], gate: { queue: 5, reserved: 0 } });
});

t.test("signals are read or passed in, users add hard gates, and a slip exits 2", async (t) => {
  const { repo, worker } = withQueue(8);
  times(2, () => repo.addIssue({ labels: ["bug"] }));
  const lanes = {
    scores: { features: 9 },
    signals: { bugs: { label: "bug" } },
    gates: { debt: { signal: "bugs", threshold: 2, closes: ["features"] } },
  };
  const report = await worker({ lanes }).lanes({ signals: { "publish-queue": 10 } });
  t.same([report.lane, report.signals], ["cleanup", { "pr-queue": 8, "publish-queue": 10, bugs: 2 }]);
  t.equal((await worker().lanes({ recovery: true })).lane, "backlog");
  await rejects(t, worker({ lanes }).next({ lane: "features" }), {
    exitCode: 11,
    message: /closed by the hard gate debt/,
  });
  await rejects(t, worker().next({ lane: "clenup" }), { exitCode: 2, fix: /"cleanup"/ });
  await rejects(t, worker().lanes({ signals: { publish: 1 } }), { exitCode: 2 });
  await rejects(t, worker().pr.open({ title: "No head" }), { exitCode: 2, message: /"head" is missing/ });
  throws(t, () => worker({ gate: { shared: { repos: ["a/b", "a/c"], cap: 1 } } }), {
    exitCode: 2,
    fix: /github:a\/b/,
  });
});

t.test("an opener that is held up after its count counts again", async (t) => {
  const { github, repo, worker, clock } = withQueue(4);
  const holdUp = (_, proceed) =>
    clock.sleep(60_000).then(() => repo.addPullRequest({ head: "sneaked" }) && proceed());
  github.inject({
    when: nth(2, ({ operation }) => operation === "Queue" || operation === "Repository"),
    fault: holdUp,
  });
  await rejects(t, worker({ store: "memory" }).pr.open(pull), { exitCode: 11 });
});

t.test("a closed Lane's refusal offers no Lane that another hard gate closes", async (t) => {
  const { worker, repo } = withQueue(8);
  times(10, () => repo.addIssue({ labels: ["to-publish"] }));
  const lanes = { signals: { "publish-queue": { label: "to-publish" } } };
  await rejects(t, worker({ lanes }).next({ lane: "content" }), {
    fix: "Lanes still open: cleanup, code-quality, infra.",
  });
});

t.test("a Claim that loses its slot while it is being made is not handed out", async (t) => {
  const { github, clock, fleet, run, shown } = withQueue(0);
  const stall = (when, ms) => github.inject({ when, fault: (_, proceed) => clock.sleep(ms).then(proceed) });
  // The first worker's last swap outlasts its intent. The second looked before that lapsed, and claims after.
  stall(
    nth(1, ({ lease }) => lease),
    120_000,
  );
  stall(
    nth(1, ({ operation }) => operation === "Candidates"),
    90_000,
  );
  const next = () => fleet({ gate: { cap: 1 } }).next();
  const [slow, other] = await run(Promise.all([next(), clock.sleep(10_000).then(next)]));
  matches(t, [slow, other], [{ claim: null, gate: { open: false } }, { ticket: { number: 2 } }]);
  t.same(shown(1), ["ready-for-agent"]);
});

import process from "node:process";
import t from "tap";
import { matches } from "../../support/match.js";
import { randomGraph, seeded } from "../../support/random.js";
import { createWorld, HOUR, READY, times } from "../../support/world.js";

const sent = ({ requests }, name) => requests.filter(({ operation }) => operation === name).length;

function backlog(size, seed) {
  const world = createWorld();
  times(size, (i) => world.ticket(seed?.(i)));
  return world;
}

t.test("next takes the first of a large Frontier, whatever stands before it", async (t) => {
  for (let seed = 0; seed < 12; seed++) {
    const random = seeded(seed);
    const graph = randomGraph(random, 101 + random.below(150), 1 + (seed % 2));
    const unfit = random.pick([0, 0.5, 0.97]);
    const { worker } = backlog(graph.length, (i) => ({
      blockedBy: graph[i],
      labels: [READY, ...(random.chance(0.05) ? [random.pick(["p0", "P1"])] : [])],
      ...(random.chance(unfit) && random.pick([{ body: "Vague" }, { assignees: ["ann"] }])),
    }));
    const fleet = worker({ priority: seed % 3 ? ["p0", "p1"] : [] });
    const { frontier, skipped } = await fleet.frontier();
    const next = await fleet.next();
    t.equal(next.ticket?.number, frontier[0]?.number, `seed ${seed}`);
    if (!next.ticket) t.same(next.skipped, skipped, "and with nothing to take, it has read them all");
  }
});

t.test("of 1,000 Candidates it reads one batch whole", async (t) => {
  const { github, worker } = backlog(1000, (i) => ({ blockedBy: i % 100 === 99 ? [i] : [] }));
  t.equal((await worker().next()).ticket.number, 99);
  t.same(
    ["Candidates", "Outlines", "Issues"].map((name) => sent(github, name)),
    [10, 1, 1],
  );
});

t.test("it reads on when the whole shortlist goes to others", async (t) => {
  const { github, repo, worker } = backlog(120);
  const closeThem = (_, proceed) => times(25, (i) => repo.close(i + 1)) && proceed();
  github.inject({ when: ({ operation }) => operation === "Queue", fault: closeThem });
  t.equal((await worker().next()).ticket.number, 26);
});

t.test("a Ticket whose own pull request fills the cap is resumed from the end of the order", async (t) => {
  const { worker } = backlog(120);
  const fleet = worker({ gate: { cap: 1 } });
  const { claim } = await fleet.next({ numbers: [120] });
  await fleet.pr.open({ claim: claim.id, title: "Work" });
  await fleet.release(claim.id);
  t.equal((await fleet.next()).ticket.number, 120);
});

const WAITERS = {
  next: async (fleet) => (await fleet.next({ wait: true })).ticket.number,
  run: (fleet, stop) =>
    new Promise((taken) => {
      const work = async ({ ticket }) => taken(ticket.number) ?? stop.abort();
      fleet.run({ watch: true, worktrees: false, work });
    }),
};

for (const [name, wait] of Object.entries(WAITERS)) {
  function waiting(world) {
    const stop = new AbortController();
    return wait(world.fleet({ gate: { cap: 1 }, signal: stop.signal }), stop);
  }

  t.test(`behind a closed Gate, ${name} lists a large Frontier only every half hour`, async (t) => {
    const world = backlog(120);
    const { github, repo, clock } = world;
    const pull = repo.addPullRequest();
    const taken = waiting(world);
    for (const _ of times(6, String)) await clock.advance(HOUR / 6).then(() => repo.comment(5, "Any news?"));
    t.equal(sent(github, "Candidates"), 2 * 3, "three listings of two pages");

    repo.close(1);
    repo.merge(pull.number);
    const opened = clock.now();
    t.equal(await clock.run(taken), 2);
    t.ok(clock.now() - opened < 70_000);
  });

  t.test(`behind a closed Gate, ${name} still wakes for a Ticket that needs no slot`, async (t) => {
    const world = backlog(120);
    const other = world.worker();
    const { claim } = await other.next({ numbers: [120] });
    await other.pr.open({ claim: claim.id, title: "Work" });
    await other.release(claim.id, { failed: true });
    const start = world.clock.now();
    t.equal(await world.run(waiting(world)), 120);
    t.ok(world.clock.now() - start < 610_000, "when its cool-down ends");
  });
}

t.test("many waits on one signal print no warning", async (t) => {
  const warnings = t.capture(process, "emitWarning");
  const { fleet, run } = createWorld();
  const { pace } = fleet({ signal: new AbortController().signal });
  await run(Promise.all(times(20, () => pace.exec(async () => {}))));
  t.same(warnings(), []);
});

t.test(
  "a Run fills more Jobs than a shortlist holds, and warns and reports on all before it ends",
  async (t) => {
    const { clock, repo, fleet, run } = backlog(200, (i) => (i === 199 ? { body: "Vague" } : {}));
    const own = fleet({ store: "memory", gate: { cap: 30 }, pace: { gap: "0s", batchGap: "0s" } });
    let [working, most] = [0, 0];
    async function work({ claim }) {
      most = Math.max(most, ++working);
      await clock.sleep(HOUR / 6);
      working--;
      await own.pr.open({ claim, title: "Work" });
    }
    const { tickets, untaken, skipped, gate } = await run(own.run({ jobs: 30, worktrees: false, work }));
    t.same([most, tickets.length, untaken.length, gate.open], [30, 30, 169, false]);
    matches(t, skipped, [{ number: 200, reason: "no-criteria" }]);
    t.equal(repo.issue(200).comments.length, 1);
  },
);

import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { matches, rejects } from "../../support/match.js";
import { violations } from "../../support/pace-rules.js";
import { addTicketFile, writePlan } from "../../support/plans.js";
import { randomGraph, seeded } from "../../support/random.js";
import { createWorld, HOUR, isWrite, mortal, nth, READY, times } from "../../support/world.js";

// Reversed, so that a file's blockers have higher numbers than it has.
const GRAPH = randomGraph(seeded(8), 15, 3)
  .map((blockers) => blockers.map((n) => 16 - n))
  .reverse();
const SMALL = [[], [1], [1, 2]];

const step = ({ title }) => Number(title.replace("Step ", ""));
const sorted = (items) => items.toSorted((a, b) => a - b);
const visible = (world) => world.writes().filter(({ lease }) => !lease);

/** The plan as GitHub now has it, to compare with {@link whole}. */
function shape({ repo }) {
  const issues = [...repo.items.values()].filter(({ title }) => /^(Step|Refunds)/.test(title));
  return issues
    .map((issue) => [issue.title, issue.parent?.title, issue.labels, sorted(issue.blockedBy.map(step))])
    .sort();
}
const whole = (graph) =>
  [
    ["Refunds", undefined, [], []],
    ...graph.map((blockers, i) => [`Step ${i + 1}`, "Refunds", [READY], sorted(blockers)]),
  ].sort();

t.test("15 Tickets become one Spec with native links, at the pace, and trip no Guard", async (t) => {
  const world = createWorld({ listingLagMs: 20_000 });
  const { repo, worker, clock } = world;
  repo.addIssue({ title: "The repository's own first issue" });
  const [dir, start] = [writePlan(GRAPH), clock.now()];
  const dry = await worker().publish(dir, { dryRun: true });
  t.same(world.writes(), []);
  const report = await worker().publish(dir);

  t.same([shape(world), report.spec, report.tickets.length], [whole(GRAPH), 2, 15]);
  t.same(
    [violations(visible(world)), visible(world).length, visible(world).at(-1).at - start],
    [[], dry.writes, dry.durationMs],
  );
  t.ok(
    [...repo.items.values()].every(({ number, blockedBy }) =>
      blockedBy.every((blocker) => blocker.number < number),
    ),
    "blockers come first",
  );
  t.notMatch(
    [...repo.items.values()].map(({ body }) => body).join("\n"),
    /#0*1\b/,
    "nothing links the repository's own issue 1",
  );
  await clock.advance(HOUR);
  t.same(new Set((await worker().frontier()).skipped.map(({ reason }) => reason)), new Set(["blocked"]));
  matches(t, await worker().graph(2), { nodes: { length: 15 }, cycles: { length: 0 } });
});

t.test("a worker that polls all through never gets a Ticket whose links are missing", async (t) => {
  const { repo, fleet, clock, run } = createWorld();
  const taken = [];
  let publishing = true;
  async function poll() {
    const worker = fleet({ claims: { settle: "0s" }, gate: { cap: 99 } });
    for (let last = false; !last; await clock.sleep(1000)) {
      last = !publishing;
      const { ticket } = await worker.next();
      if (ticket) taken.push([step(ticket), repo.issue(ticket.number).parent.title]);
      last &&= !ticket;
    }
  }
  await run(
    Promise.all([
      poll(),
      fleet()
        .publish(writePlan(GRAPH))
        .then(() => (publishing = false)),
    ]),
  );
  t.same(
    taken.sort(),
    GRAPH.flatMap((blockers, i) => (blockers.length === 0 ? [[i + 1, "Refunds"]] : [])).sort(),
  );
});

t.test("killed at any write and run again, from any host, it ends with one of everything", async (t) => {
  for (let n = 0, survived = false; !survived; n++) {
    for (const [moment, elsewhere] of [
      ["before", true],
      ["after", true],
      ["after", false],
    ]) {
      const world = createWorld({ listingLagMs: 200_000 });
      const host = world.sharedHost();
      const { died, ...doomed } = mortal(world, moment, nth(n, isWrite));
      survived =
        (await world.run(
          Promise.race([died, world.fleet({ ...host, ...doomed }).publish(writePlan(SMALL))]),
        )) !== "died";
      await world.worker(elsewhere ? {} : host).publish(writePlan(SMALL));
      t.same([shape(world), visible(world).length], [whole(SMALL), 13], `${moment} write ${n}`);
    }
  }
});

t.test("two hosts that publish at once make one of everything", async (t) => {
  const world = createWorld({ latency: { requestMs: 300 } });
  await world.run(Promise.all([1, 2].map(() => world.fleet().publish(writePlan(SMALL)))));
  t.same(shape(world), whole(SMALL));
});

t.test("publishing again creates only what is new, and undoes nothing that people did", async (t) => {
  const world = createWorld();
  const { repo, worker, clock } = world;
  const dir = writePlan(SMALL);
  await worker().publish(dir);
  await clock.advance(30 * 24 * HOUR);
  repo.editBody(2, `Reworded\n\n${repo.issue(2).body}`);
  repo.unlabel(3, READY);
  repo.issue(3).blockedBy.length = 0;
  const before = world.writes().length;
  matches(t, await worker().publish(writePlan(SMALL, { name: "moved" })), { writes: 0, spec: 1 });
  t.equal(world.writes().length, before);

  addTicketFile(dir, 4, [1]);
  addTicketFile(dir, 3, [1, 2, 4]);
  const report = await worker().publish(dir);
  t.same(
    report.tickets.map(({ number, status }) => [number, status]),
    [
      [2, "exists"],
      [3, "exists"],
      [5, "created"],
      [4, "changed"],
    ],
  );
  t.same(
    [repo.items.size, repo.issue(3).labels, repo.issue(3).blockedBy, repo.issue(4).blockedBy.length],
    [5, [], [], 3],
  );
  matches(t, [repo.issue(2).body, repo.issue(5).body], [/^Reworded/, /- #2\n/]);

  addTicketFile(dir, 3, [1, 2]);
  renameSync(join(dir, "issues/03-step.md"), join(dir, "issues/09-last.md"));
  matches(t, await worker().publish(dir), { writes: 0 }, "a renamed file is known by its text");
  matches(
    t,
    await worker().publish(writePlan([[]], { name: "other", spec: "# Other\n" }), { dryRun: true }),
    { spec: null },
    "one like file makes no plan the same",
  );
});

t.test("a finished Ticket is skipped and blocks nothing", async (t) => {
  const { repo, worker, clock } = createWorld();
  const dir = writePlan([[], [1]], { spec: null });
  await worker().publish(dir);
  writeFileSync(join(dir, "issues/01-step.md"), "# Step 1\n\nStatus: done\n");
  addTicketFile(dir, 3, [1]);
  matches(t, await worker().publish(dir), {
    spec: null,
    finished: [/01-step/],
    tickets: [{ number: 2 }, { number: 3 }],
  });
  await clock.advance(HOUR);
  t.same([repo.issue(3).blockedBy, (await worker().explain(3)).takeable], [[], true]);
});

t.test("one fault sends nothing", async (t) => {
  const { github, worker } = createWorld();
  const broken = (name, text) => {
    const dir = writePlan(SMALL);
    writeFileSync(join(dir, "issues", name), text);
    return dir;
  };
  for (const [dir, message] of [
    [writePlan([[3], [1], [2]]), /cycle.*01.*03.*02.*01/],
    [writePlan([[], [7]]), /02-step.md:9: unknown-blocker/],
    [broken("01-twin.md", "- [ ] x\n"), /ambiguous-blocker/],
    [broken("04-vague.md", "Make it nice.\n"), /no-criteria/],
    [broken("04-long.md", `- [ ] x\n\n${"word ".repeat(14_000)}`), /too-long/],
  ]) {
    await rejects(t, worker().publish(dir), { exitCode: 2, message });
  }
  t.same(github.requests, []);
});

t.test("a real issue can block a Ticket; a pull request is refused before any write", async (t) => {
  const { repo, worker, writes } = createWorld();
  repo.addIssue();
  repo.addPullRequest();
  const blockedBy = (number) => {
    const dir = writePlan([], { spec: null });
    writeFileSync(join(dir, "issues/01-a.md"), `- [ ] x\n\nBlocked by: acme/shop#${number}\n`);
    return dir;
  };
  await rejects(t, worker().publish(blockedBy(2)), { exitCode: 2, message: /is a pull request/ });
  t.same(writes(), []);
  await worker().publish(blockedBy(1));
  matches(t, repo.issue(3).blockedBy, [{ number: 1 }]);
});

t.test("a publisher whose clock is an hour ahead finds what it has made", async (t) => {
  const { worker, clock, sharedHost } = createWorld();
  const ahead = { ...sharedHost(), clock: { ...clock, now: () => clock.now() + HOUR } };
  await worker(ahead).pace.status();
  matches(t, await worker(ahead).publish(writePlan(SMALL)), {
    spec: 1,
    tickets: SMALL.map((_, index) => ({ number: index + 2 })),
  });
});

t.test("the same Tickets under another Spec are another plan", async (t) => {
  const { worker } = createWorld();
  await worker().publish(writePlan(SMALL));
  matches(t, await worker().publish(writePlan(SMALL, { name: "returns", spec: "# Returns\n" })), {
    spec: 5,
    writes: 13,
  });
});

t.test("a long publication pushes once for each issue, and little more", async (t) => {
  const { worker, writes } = createWorld();
  const report = await worker().publish(writePlan(times(60, (i) => (i > 0 ? [i] : []))));
  t.equal(report.tickets.filter(({ number }) => number).length, 60);
  const pushes = writes().filter(({ lease }) => lease).length;
  t.ok(pushes < 60 + report.writes / 4, `${pushes} pushes for ${report.writes} writes`);
});

t.test("stopped while a reply is missing, it says so and leaves its lease to lapse", async (t) => {
  const { github, clock, worker, board } = createWorld();
  const stop = new AbortController();
  github.inject({
    when: ({ content }) => content && clock.sleep(1000).then(() => stop.abort()),
    fault: "drop-request",
  });
  await rejects(t, worker({ signal: stop.signal }).publish(writePlan(SMALL)), { code: "unconfirmed" });
  t.equal(board().locks.length, 1);
});

t.test("each Status gets the label that its author would expect, or no issue", async (t) => {
  const { repo, worker } = createWorld();
  const expected = {
    Todo: READY,
    Draft: "needs-triage",
    Deferred: "needs-triage",
    "On hold": "needs-triage",
    "In review": "ready-for-human",
    "In progress": "ready-for-human",
    Blocked: "needs-info",
  };
  const dir = writePlan([], { spec: null });
  const statuses = [...Object.keys(expected), "Fixed", "[x]", "✅", "Obsolete", "Rejected", "Duplicate"];
  for (const [i, status] of statuses.entries())
    writeFileSync(join(dir, `${10 + i}-step.md`), `# ${status}\n\nStatus: ${status}\n\n- [ ] it works\n`);
  await worker().publish(dir);
  t.strictSame(
    Object.fromEntries([...repo.items.values()].map(({ title, labels }) => [title, labels.join()])),
    expected,
  );
});

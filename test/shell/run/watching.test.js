import t from "tap";
import { byOperation, kindOf, MINUTE } from "../../support/busy-fleet.js";
import { createWorld, HOUR, READY, REPO, times } from "../../support/world.js";

/** A world in which Runs watch, and work on each Ticket for ever. */
function watched(t, sandbox) {
  const world = createWorld(sandbox);
  const { clock, github } = world;
  const end = new AbortController();
  const started = [];
  const runs = [];
  t.teardown(() => {
    end.abort();
    return clock.run(Promise.all(runs));
  });
  function work({ ticket, signal }) {
    started.push(ticket.number);
    return clock.sleep(24 * HOUR, signal);
  }
  return {
    ...world,
    started,
    watch(settings) {
      const fleet = world.fleet({ signal: end.signal, ...settings });
      runs.push(fleet.run({ watch: true, worktrees: false, timeout: "24h", work }));
      return clock.advance(MINUTE);
    },
    /** The reads that count in the next `ms`. */
    async readsIn(ms) {
      const from = github.requests.length;
      await clock.advance(ms);
      return byOperation(github.requests.slice(from).filter((request) => kindOf(request) === "read"));
    },
  };
}

t.test(
  "a held Ticket with 1,000 comments costs its holder and a watcher nothing while it stands still",
  async (t) => {
    const { repo, ticket, watch, readsIn, started } = watched(t);
    const { number } = ticket();
    times(1000, (i) => repo.comment(number, `Note ${i}`));
    await watch();
    await watch();
    t.same(started, [number]);
    t.same(Object.keys(await readsIn(HOUR)), ["read Candidates"]);
  },
);

t.test("a change elsewhere reads no Candidate, and an unblocked one alone is read and taken", async (t) => {
  const { repo, github, clock, ticket, watch, readsIn, started } = watched(t);
  const [first, second] = times(2, () => repo.addIssue({ title: "For a person" }).number);
  const blocked = ticket({ blockedBy: [first] });
  times(40, () => ticket({ blockedBy: [second] }));
  await watch();
  repo.comment(second, "Soon");
  t.same(await readsIn(MINUTE), { "read GET /issues": 1 });

  const from = github.requests.length;
  repo.close(first);
  await clock.advance(MINUTE);
  t.same(started, [blocked.number]);
  const read = github.requests.slice(from).filter(({ operation }) => operation === "Issues");
  t.same(
    read.map(({ body }) => body.variables.ids.length),
    [1],
  );
});

t.test(
  "a blocker that closes in another repository is noticed within five minutes, amid other activity",
  async (t) => {
    const { repo, github, clock, ticket, watch, started } = watched(t);
    const other = github.addRepo("acme/other");
    const blocker = other.addIssue({ title: "Elsewhere" });
    const chat = repo.addIssue({ title: "Chat" });
    const { number } = ticket({ blockedBy: [blocker] });
    await watch();
    other.close(blocker.number);
    await clock.advance(3 * MINUTE);
    repo.comment(chat.number, "Hello");
    await clock.advance(1.2 * MINUTE);
    t.same(started, [number]);
  },
);

t.test("a Ticket among more changes than one listing holds is not missed", async (t) => {
  const { repo, clock, watch, started } = watched(t);
  const { number } = repo.addIssue({ title: "Later", body: "- [ ] it works\n" });
  await watch();
  await clock.advance(10 * MINUTE);
  repo.label(number, READY);
  times(40, (i) => repo.addIssue({ title: `Noise ${i}` }));
  await clock.advance(1.2 * MINUTE);
  t.same(started, [number]);
});

t.test("a closed Gate is counted again when a pull request closes, and not for other news", async (t) => {
  const { repo, clock, ticket, watch, readsIn, started } = watched(t);
  const { number } = ticket();
  const pull = repo.addPullRequest({ title: "In review", head: "work", author: "fleet" });
  await watch({ gate: { cap: 1 } });
  repo.comment(pull.number, "Looking");
  t.same(await readsIn(MINUTE), { "read GET /issues": 1 });
  repo.merge(pull.number);
  await clock.advance(MINUTE);
  t.same(started, [number]);
});

t.test(
  "with the hour's requests nearly spent, a watcher leaves the rest alone until they are renewed",
  async (t) => {
    const { repo, github, clock, ticket, watch, readsIn, started } = watched(t, { hourlyLimit: 100 });
    const headers = { authorization: `token ${github.token}` };
    await Promise.all(times(92, () => github.fetch(`https://api.github.com/repos/${REPO}`, { headers })));
    repo.addIssue({ title: "Chat" });
    await watch();
    const { number } = ticket();
    t.same(await readsIn(55 * MINUTE), {});
    await clock.advance(6 * MINUTE);
    t.same(started, [number]);
  },
);

t.test("a batch size that timed out is not tried again for a while", async (t) => {
  const { github, clock, ticket, worker } = createWorld({ timeoutConnections: 60 });
  times(25, () => ticket());
  const fleet = worker();
  async function timeouts() {
    const from = github.requests.length;
    t.equal((await fleet.frontier()).frontier.length, 25);
    return github.requests.slice(from).filter(({ status }) => status === 502).length;
  }
  await timeouts();
  await timeouts();
  t.equal(await timeouts(), 0);
  await clock.advance(HOUR);
  t.ok((await timeouts()) > 0);
});

t.test("a Run takes what its own merge unblocked, though the activity does not show it yet", async (t) => {
  const { github, ticket, fleet, run } = createWorld();
  ticket({ blockedBy: [ticket().number] });
  github.inject({
    when: ({ query }) => query.sort === "updated",
    times: Infinity,
    fault: { status: 200, body: [] },
  });
  const worker = fleet();
  const work = ({ claim }) => worker.pr.open({ claim, title: "Work" }).then(() => {});
  const { tickets } = await run(worker.run({ land: true, worktrees: false, work }));
  t.same(
    tickets.map(({ outcome }) => outcome),
    ["merged", "merged"],
  );
});

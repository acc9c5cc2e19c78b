import t from "tap";
import { matches, rejects } from "../../support/match.js";
import { createWorld, numbers, READY, times } from "../../support/world.js";

const details = ({ operation }) => operation === "FirstCandidates";

t.test("a criterion in comment 131 of 260 counts", async (t) => {
  const { ticket, fleet } = createWorld();
  ticket({ body: "", comments: times(260, (i) => (i === 130 ? "- [ ] found" : "+1")) });
  matches(t, (await fleet().frontier()).frontier, [{ criteria: [{ text: "found" }] }]);
});

t.test("300 Candidates cost under 5 points a hundred, with 6 reads in flight", async (t) => {
  const { github, ticket, fleet, run } = createWorld({ latency: { requestMs: 50, connectionMs: 2 } });
  times(300, () => ticket());
  t.same(
    numbers((await run(fleet().frontier())).frontier),
    times(300, (i) => i + 1),
  );
  t.equal(
    github.requests.filter(({ operation }) => operation).reduce((sum, { points }) => sum + points, 0),
    14,
  );
  t.equal(github.maxInFlight, 6);
});

t.test("a small repository is read in one round trip, and a page of Candidates in two", async (t) => {
  for (const [size, rounds] of [
    [29, 1],
    [100, 2],
  ]) {
    const { clock, ticket, fleet, run } = createWorld({ latency: { requestMs: 1000 } });
    times(size, () => ticket());
    const start = clock.now();
    t.equal((await run(fleet().frontier())).frontier.length, size);
    t.equal(clock.now() - start, rounds * 1000);
  }
});

t.test("the listing decides who is a Candidate, whichever issues the first details are of", async (t) => {
  const { github, repo, ticket, fleet, run, clock } = createWorld();
  times(40, (i) => ticket(i === 0 ? { labels: [] } : {}));
  async function afterRelabelling(_, proceed) {
    await clock.sleep(1000);
    repo.label(1, READY);
    return proceed();
  }
  github.inject({ when: details, fault: afterRelabelling });
  t.same(
    numbers((await run(fleet().frontier())).frontier),
    times(39, (i) => i + 2),
  );
});

t.test("a query that times out is shrunk until it passes", async (t) => {
  const { ticket, fleet, run } = createWorld({ timeoutConnections: 10 });
  times(60, () => ticket());
  t.equal((await run(fleet().frontier())).frontier.length, 60);
  t.equal((await run(fleet().frontier(times(40, (i) => i + 1)))).frontier.length, 40);
});

t.test("failed reads are retried with growing waits, then reported", async (t) => {
  const { github, ticket, fleet, run } = createWorld();
  ticket();
  for (const fault of ["drop-request", "drop-reply", { status: 503 }])
    github.inject({ when: details, fault });
  t.equal((await run(fleet({ random: () => 0.9999 }).frontier())).frontier.length, 1);
  const at = github.requests.filter(details).map(({ at }) => at);
  t.same(
    at.slice(1).map((time, i) => time - at[i]),
    [500, 1000, 2000],
  );

  github.inject({ times: 99, fault: { status: 500 } });
  await rejects(t, run(fleet().frontier()), { code: "github-failed", exitCode: 5 });
});

t.test("partial data is an error, never an absence of blockers", async (t) => {
  const { github, ticket, fleet, run } = createWorld();
  ticket({ blockedBy: [ticket({ labels: [] }).number] });
  github.inject({ when: details, times: 99, fault: "partial" });
  await rejects(t, run(fleet().frontier()), { code: "github-failed" });
});

t.test("a token that is echoed back is not repeated", async (t) => {
  const { github, fleet } = createWorld();
  github.inject({
    when: ({ operation }) => operation,
    fault: { status: 400, body: { message: `bad header ${github.token}` } },
  });
  await rejects(t, fleet().frontier(), { message: "GitHub refused: bad header [token]" });
});

t.test("the signal ends a read", async (t) => {
  const { fleet } = createWorld({ latency: { requestMs: 1000 } });
  const stop = new AbortController();
  const reading = fleet({ signal: stop.signal }).frontier();
  stop.abort(new Error("enough"));
  await rejects(t, reading, { message: "enough" });
});

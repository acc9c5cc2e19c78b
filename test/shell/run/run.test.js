import t from "tap";
import { RATE_LIMITS } from "../../../lib/sandbox/mod.ts";
import { matches, rejects } from "../../support/match.js";
import { createWorld, HOUR, numbers, READY, reasons, times } from "../../support/world.js";

const MINUTE = 60_000;
const outcomes = ({ tickets }) => Object.fromEntries(tickets.map(({ number, outcome }) => [number, outcome]));

/** A world with `n` Tickets, and a Run whose agent opens a pull request unless `work` does otherwise. */
function setup(n = 1, settings = {}) {
  const world = createWorld();
  times(n, () => world.ticket({ body: "- [ ] one\n- [ ] two\n" }));
  const fleet = world.fleet(settings);
  const jobs = [];
  const open = async ({ claim, ticket }, more) =>
    world.repo.pullRequest((await fleet.pr.open({ claim, title: ticket.title, ...more })).number);
  const start = ({ work = open, ...options } = {}) =>
    fleet.run({ ...options, work: (job) => jobs.push(job) && work(job) });
  return { ...world, jobs, open, start, drain: (options) => world.run(start(options)) };
}

t.test("an agent that fails, hangs, or does nothing costs an attempt", async (t) => {
  const agents = {
    "the agent exited with status 3": () => 3,
    "the agent failed: secret": () => Promise.reject(new Error("secret")),
    "the agent ran out of time": () => new Promise(() => {}),
    "the agent ended with no open pull request for the Ticket": () => 0,
  };
  for (const [detail, work] of Object.entries(agents)) {
    const { drain, shown, board, jobs } = setup();
    matches(t, await drain({ work, timeout: "40m" }), { tickets: [{ outcome: "failed", detail }] });
    t.same(
      [shown(1), board().entries[0].attempts, jobs[0].signal.aborted],
      [[READY], 1, detail.includes("time")],
    );
    t.notMatch(JSON.stringify(board()), "secret", "an agent's words stay off GitHub");
  }
});

t.test("exit 75 counts no attempt, and winds the Run down", async (t) => {
  const { drain, open, board, clock } = setup(3);
  const work = (job) => (job.ticket.number === 2 ? 75 : clock.sleep(HOUR / 2).then(() => open(job)));
  const report = await drain({ jobs: 2, work });
  t.same(
    [outcomes(report), report.stopped, numbers(board().entries)],
    [{ 1: "delivered", 2: "released" }, "agent-asked", [1]],
  );
});

t.test("three failures in a row stop the Run, and count against none", async (t) => {
  for (const attempts of [1, 3]) {
    const { drain, board, shown, writes } = setup(5, { claims: { attempts } });
    const report = await drain({ work: () => 1 });
    t.same([outcomes(report), report.stopped], [{ 1: "failed", 2: "failed", 3: "failed" }, "failures"]);
    t.same(
      [
        board().entries.map((entry) => entry.attempts),
        times(3, (i) => shown(i + 1)),
        writes().filter(({ content }) => content),
      ],
      [[0, 0, 0], Array(3).fill([READY]), []],
    );
  }
  const { drain, open } = setup(4, { claims: { attempts: 1 } });
  const report = await drain({ work: (job) => (job.ticket.number === 3 ? open(job) : 1) });
  t.same(outcomes(report), { 1: "handed-off", 2: "handed-off", 3: "delivered", 4: "handed-off" });
});

t.test("an unmet criterion is fixed by the second attempt, on the same pull request", async (t) => {
  const { drain, jobs, repo } = setup(1, { claims: { coolDown: "30s" } });
  const verify = async ({ attempt }) =>
    attempt === 1 ? { met: [1], unmet: [2] } : { met: [2], unverifiable: [1] };
  matches(t, await drain({ verify, land: true }), {
    tickets: [{ outcome: "merged", attempt: 2, pullRequest: 2 }],
  });
  matches(t, jobs[1].brief, /criterion 2 is unmet[\s\S]*Its pull request is #2/);
  t.same([repo.issue(1).body, repo.items.size], ["- [ ] one\n- [x] two\n", 2]);
});

t.test("verify output that cannot be read fails the attempt", async (t) => {
  for (const output of [
    undefined,
    "all met",
    { met: [1] },
    { met: [1, 2], unmet: [2] },
    { met: [1, 2, 3] },
    { met: "1,2" },
  ]) {
    const { drain, board, repo } = setup();
    matches(t, await drain({ verify: async () => output, land: true }), {
      tickets: [{ outcome: "failed", detail: /could not be read/ }],
    });
    t.same([board().entries[0].grades, repo.pullRequest(2).state], [{}, "open"]);
  }
});

t.test("only the verified commit is merged, and only when green", async (t) => {
  const cases = [
    [(repo) => repo.setChecks(2, "success"), "merged"],
    [(repo) => repo.setChecks(2, "failure"), "handed-off", /checks .* failed/],
    [(repo) => Object.assign(repo.pullRequest(2), { conflicts: true }), "handed-off", /Rework \(conflict\)/],
    [
      (repo) =>
        Object.assign(repo.pullRequest(2), { headSha: "f".repeat(40) }) && repo.setChecks(2, "success"),
      "delivered",
      /pushed .* after/,
    ],
    [(repo) => repo.close(2), "handed-off"],
    [() => {}, "delivered", /checks did not finish/],
  ];
  for (const [later, outcome, detail] of cases) {
    const { drain, open, repo, clock } = setup();
    const work = async (job) => {
      (await open(job, { draft: true })).checks = "pending";
      clock.sleep(5 * MINUTE).then(() => later(repo));
    };
    matches(t, await drain({ work, land: true, verify: async () => ({ met: [1, 2] }) }), {
      tickets: [{ outcome, ...(detail && { detail }) }],
    });
    t.same(
      [repo.issue(1).state, repo.pullRequest(2).draft],
      [outcome === "merged" ? "closed" : "open", false],
    );
  }
});

t.test("a refused merge is sent once, and reported in GitHub's words", async (t) => {
  const { drain, github, repo, writes } = setup();
  const isMerge = ({ method }) => method === "PUT";
  github.inject({ when: isMerge, times: 99, fault: { status: 405, body: { message: "Review required" } } });
  matches(t, await drain({ land: true }), {
    tickets: [{ outcome: "delivered", detail: "not landed: GitHub refused: Review required" }],
  });
  t.same([writes().filter(isMerge).length, repo.pullRequest(2).state], [1, "open"]);
});

t.test("a stranger's pull request is neither delivered nor merged", async (t) => {
  const { drain, repo } = setup();
  const work = () =>
    void repo.addPullRequest({ author: "stranger", head: "stranger:fleetgate/1", body: "Fixes #1" });
  t.same(outcomes(await drain({ work, land: true })), { 1: "failed" });
  t.equal(repo.pullRequest(2).state, "open");
});

t.test("a Ticket closed by a human stops its agent; one closed by the agent is a success", async (t) => {
  const { drain, repo, clock, shown, board } = setup(2);
  const start = clock.now();
  const work = ({ ticket, signal }) =>
    repo.close(ticket.number) ?? (ticket.number === 1 ? clock.sleep(HOUR, signal) : 0);
  matches(t, await drain({ work }), {
    tickets: [{ outcome: "lost", detail: /was closed/ }, { outcome: "closed" }],
  });
  t.same([clock.now() - start < 2 * MINUTE, shown(1), board().entries], [true, ["@fleet"], []]);
});

t.test("leases are renewed together, and outlast a stop longer than they are", async (t) => {
  const { drain, open, github, clock, jobs, writes } = setup(4, { gate: { cap: 3 } });
  const stop = () =>
    github.inject({
      when: ({ git }) => !git,
      fault: RATE_LIMITS.restSecondaryRetryAfter.reply(clock.now(), 1800),
    });
  clock.sleep(MINUTE).then(stop);
  const report = await drain({
    jobs: 4,
    timeout: "3h",
    work: (job) => clock.sleep(2 * HOUR).then(() => open(job)),
  });
  t.same(
    [outcomes(report), jobs.length, report.gate.queue],
    [{ 1: "delivered", 2: "delivered", 3: "delivered" }, 3, 3],
  );
  const during = writes().filter(
    ({ at, lease }) => lease && at % (24 * HOUR) > HOUR && at % (24 * HOUR) < 2 * HOUR,
  );
  t.ok(during.length >= 6 && during.length <= 7, "one swap every ten minutes, for all three");
});

t.test("an outage is waited out; a rejected token ends the Run with its report", async (t) => {
  const { drain, open, github, clock } = setup(2);
  const work = async (job) => {
    await open(job);
    if (job.ticket.number === 1)
      clock.sleep(10 * MINUTE).then(github.inject({ times: 1e6, fault: { status: 503 } }));
  };
  t.same(outcomes(await drain({ work, land: true })), { 1: "merged", 2: "merged" });

  const other = setup(2);
  const revoke = async (job) =>
    job.ticket.number === 1
      ? other.open(job)
      : void other.github.inject({ times: 1e6, fault: { status: 401 } });
  await rejects(t, other.drain({ work: revoke }), {
    code: "bad-token",
    details: { tickets: [{ outcome: "delivered" }] },
  });
});

t.test("named Tickets only, and a Spec stands for its own", async (t) => {
  const { drain, ticket, repo } = setup(2);
  const { number: spec } = repo.addIssue();
  ticket({ parent: spec, blockedBy: [ticket({ parent: spec }).number] });
  const { number: blocked } = ticket({ blockedBy: [1] });
  const report = await drain({ numbers: [2, spec, blocked], land: true });
  t.same(
    [outcomes(report), reasons(report)],
    [{ 2: "merged", 4: "merged", 5: "merged" }, { [blocked]: "blocked" }],
  );
});

t.test(
  "--watch polls ever more slowly, warns, takes what arrives, and gives back what it holds when stopped",
  async (t) => {
    const stop = new AbortController();
    const { start, ticket, github, clock, run, shown, board, repo } = setup(0, { signal: stop.signal });
    ticket({ body: "" });
    const running = start({ watch: true, work: ({ signal }) => clock.sleep(HOUR, signal) });
    await clock.advance(HOUR);
    t.ok(github.requests.length < 600, `${github.requests.length} requests in an idle hour`);
    t.equal(repo.issue(1).comments.length, 1);
    ticket({ createdAt: clock.now() });
    await clock.advance(2 * MINUTE);
    t.same(shown(2), ["in-progress", "@fleet"]);
    stop.abort();
    matches(t, await run(running), { stopped: "interrupted", tickets: [{ outcome: "released" }] });
    t.same([shown(2), board().entries], [[READY], []]);
  },
);

t.test("a backlog larger than the hourly limit allows is drained, and no agent is refused", async (t) => {
  const { drain, open, clock } = setup(45);
  const work = (job) => clock.sleep(2 * MINUTE).then(() => open(job));
  const { tickets } = await drain({ jobs: 4, land: true, work, verify: async () => ({ met: [1, 2] }) });
  t.same(
    tickets.map(({ outcome, attempt }) => `${outcome} ${attempt}`),
    Array(45).fill("merged 1"),
  );
});

t.test("a Run leaves a merge to the sweeper that is already seeing to it", async (t) => {
  const { github, repo, clock, ticket, fleet, run } = createWorld();
  ticket();
  const own = fleet();
  let sweeping;
  async function work({ claim }) {
    repo.merge((await own.pr.open({ claim, title: "Work" })).number);
    const fault = (_, proceed) => clock.sleep(8000).then(proceed);
    github.inject({ when: ({ operation }) => operation === "ChangeIssue", fault });
    sweeping = fleet().sweep();
    await clock.sleep(1000);
  }
  matches(t, await run(own.run({ work, worktrees: false })), { tickets: [{ outcome: "merged" }] });
  t.same((await run(sweeping)).swept, [{ number: 1, outcome: "merged" }]);
});

import t from "tap";
import { matches, rejects } from "../../support/match.js";
import { DEFAULT_RULES, violations } from "../../support/pace-rules.js";
import { createWorld, HOUR, READY, REPO, times } from "../../support/world.js";

const MINUTE = 60_000;
const [SHOP, API, DOCS] = [REPO, "acme/api", "acme/docs"];
const REPOS = [SHOP, API, DOCS];
const refOf = ({ repo, number }) => `${repo}#${number}`;
const outcomes = ({ tickets }) =>
  Object.fromEntries(tickets.map((ticket) => [refOf(ticket), ticket.outcome]));
const reposOf = (items) => items.map(({ repo }) => repo);

/** Three repositories with `counts` Tickets, and an agent that opens a pull request after `workMs`. */
function setup(counts, workMs = 5 * MINUTE) {
  const world = createWorld();
  const { github, clock } = world;
  const repos = { [SHOP]: world.repo, [API]: github.addRepo(API), [DOCS]: github.addRepo(DOCS) };
  const ticket = (repo, seed) =>
    repos[repo].addIssue({ title: "A Ticket", body: "- [ ] it works\n", labels: [READY], ...seed });
  for (const [i, count] of counts.entries()) times(count, () => ticket(REPOS[i]));
  const starts = [];
  const busy = { now: 0, most: 0 };

  async function night({ fails, ...options } = {}, config = {}) {
    const fleet = world.fleet(config);
    async function work({ repo, ticket: { number }, claim, branch, signal }) {
      starts.push({ repo, number, at: clock.now() });
      if (fails?.(repo)) throw new Error("It does not build");
      busy.most = Math.max(busy.most, ++busy.now);
      await clock.sleep(workMs, signal).finally(() => busy.now--);
      repos[repo].push(branch, { by: "fleet", files: { [number]: "done" } });
      await fleet.pr.open({ repo, claim, title: "Work" });
    }
    return fleet.run({ repos: REPOS, work, land: true, ...options });
  }
  const isFor = (repo) => (request) =>
    request.path.includes(`/${repo}`) || request.body?.variables?.name === repo.split("/")[1];
  const breakDown = (repo, status, count = Infinity) =>
    github.inject({ when: isFor(repo), times: count, fault: { status, body: { message: "No" } } });
  return {
    ...world,
    repos,
    ticket,
    starts,
    busy,
    breakDown,
    start: night,
    night: (...args) => clock.run(night(...args)),
  };
}

t.test("the repositories share the Jobs, and take turns", async (t) => {
  const one = setup([4, 2, 1]);
  await one.night();
  t.strictSame(reposOf(one.starts), [SHOP, API, DOCS, SHOP, API, SHOP, SHOP]);

  const four = setup([6, 6, 6]);
  const report = await four.night({ jobs: 4 });
  t.strictSame(Object.values(outcomes(report)), Array(18).fill("merged"));
  t.strictSame([four.busy.most, reposOf(four.starts).slice(0, 4)], [4, [SHOP, API, DOCS, SHOP]]);
});

t.test("a budget is the whole Run's", async (t) => {
  matches(t, await setup([3, 3, 3]).night({ jobs: 9, maxTickets: 4 }), {
    stopped: "max-tickets",
    tickets: [{ repo: SHOP }, { repo: SHOP }, { repo: API }, { repo: DOCS }],
  });
});

t.test(
  "a shared cap holds, and a place that a person frees goes to the repository that has waited",
  async (t) => {
    const world = setup([3, 3, 3]);
    const open = () =>
      REPOS.flatMap((name) =>
        [...world.repos[name].items.values()]
          .filter(({ head, state }) => head && state === "open")
          .map(({ number }) => [name, number]),
      );
    const config = { store: `github:${SHOP}`, gate: { shared: { repos: REPOS, cap: 1 } } };
    const running = world.start({ jobs: 3, land: false, watch: true, for: "2h" }, config);
    for (let merges = 0; merges < 5; merges++) {
      await world.clock.advance(15 * MINUTE);
      const [[name, number], ...others] = open();
      t.strictSame(others, []);
      world.repos[name].merge(number);
    }
    await world.run(running);
    t.strictSame(reposOf(world.starts), [...REPOS, ...REPOS]);
  },
);

t.test("a merge takes up the Ticket that it unblocks elsewhere within seconds", async (t) => {
  const world = setup([0, 0, 1]);
  world.ticket(API, { blockedBy: [world.repos[DOCS].issue(1)] });
  world.ticket(SHOP, { blockedBy: [world.repos[API].issue(1)] });
  const report = await world.night({ jobs: 2 });
  t.strictSame(Object.values(outcomes(report)), Array(3).fill("merged"));
  const merges = world.writes().filter(({ path, body }) => /merge/.test(`${path} ${body?.query}`));
  const waits = world.starts.slice(1).map(({ at }, i) => at - merges[i].at);
  t.strictSame(
    [reposOf(world.starts), waits.filter((ms) => ms < 0 || ms > 10_000)],
    [REPOS.toReversed(), []],
  );
});

t.test("so does a person who closes the blocker, within a poll", async (t) => {
  const world = setup([]);
  const blocker = world.ticket(DOCS, { labels: [] });
  world.ticket(API, { blockedBy: [blocker] });
  const running = world.start({ watch: true, for: "30m" });
  await world.clock.advance(11 * MINUTE);
  world.repos[DOCS].close(blocker.number);
  const closedAt = world.clock.now();
  await world.run(running);
  t.ok(world.starts[0].at - closedAt <= 70_000);
});

t.test("hosts that name the repositories in any order keep one pace on the default store", async (t) => {
  const world = setup([10, 10, 10], MINUTE);
  const orders = [REPOS, [API, DOCS, SHOP], [DOCS, SHOP, API]];
  const hosts = orders.map((repos) => world.start({ repos, jobs: 3 }, { pace: { hourly: 60 } }));
  const reports = await world.run(Promise.all(hosts));
  t.equal(reports.flatMap(({ tickets }) => tickets).filter(({ outcome }) => outcome === "merged").length, 30);
  const writes = world.writes().filter(({ write }) => write);
  t.strictSame(violations(writes, { ...DEFAULT_RULES, gap: 0, hourly: 60 }), []);
});

t.test("one repository that fails stops no other", async (t) => {
  const merged = { [`${SHOP}#1`]: "merged", [`${SHOP}#2`]: "merged" };
  await t.test("from the start", async (t) => {
    const report = await setup([2]).night({ repos: ["acme/gone", SHOP] });
    t.strictSame(outcomes(report), merged);
    matches(t, report, { stopped: undefined, failed: [{ repo: "acme/gone", code: "no-repository" }] });
  });
  await t.test("later, for good", async (t) => {
    const world = setup([2, 0, 2]);
    const running = world.start();
    await world.clock.advance(MINUTE);
    world.breakDown(DOCS, 404);
    const report = await world.run(running);
    t.strictSame([outcomes(report), reposOf(report.failed)], [merged, [DOCS]]);
  });
  await t.test("for a while, after which it is served again", async (t) => {
    const world = setup([2, 0, 1]);
    const running = world.start();
    await world.clock.advance(MINUTE);
    const mend = world.breakDown(DOCS, 502);
    await world.clock.advance(20 * MINUTE);
    t.strictSame(reposOf(world.starts), [SHOP, SHOP]);
    mend();
    t.strictSame(outcomes(await world.run(running)), { ...merged, [`${DOCS}#1`]: "merged" });
  });
  await t.test("by failing its agent, which costs its Tickets nothing", async (t) => {
    const world = setup([5, 0, 5]);
    const report = await world.night({ fails: (repo) => repo === DOCS });
    matches(t, outcomes(report), merged);
    matches(t, report.repos, [{ stopped: undefined }, { stopped: undefined }, { stopped: "failures" }]);
    t.equal((await world.worker().frontier([], { repo: DOCS })).frontier.length, 5);
    const notices = world.events.filter(({ type }) => type === "notice");
    matches(t, notices, [{ repo: DOCS, message: /^left out of this Run: 3 Tickets failed in a row/ }]);
  });
  await t.test("by being paused", async (t) => {
    const world = setup([2, 1]);
    await world.worker().pause({ repo: API, reason: "Release day" });
    const report = await world.night();
    t.strictSame(
      [outcomes(report), report.stopped, report.repos[1].paused.reason],
      [merged, undefined, "Release day"],
    );
  });
  await rejects(
    t,
    setup([]).night({ repos: ["acme/gone", "acme/lost"] }),
    /acme\/gone/,
    "but all of them do",
  );
});

t.test("frontier, status and report put the repositories together", async (t) => {
  const world = setup([2, 1, 0]);
  const repos = [...REPOS, "ACME/shop", "acme/gone"];
  const failed = [{ repo: "acme/gone", code: "no-repository" }];
  const fleet = world.worker();
  const { frontier, ...rest } = await fleet.frontier([], { repos });
  t.strictSame(frontier.map(refOf), [`${SHOP}#1`, `${SHOP}#2`, `${API}#1`]);
  matches(t, rest, { failed });

  await world.night({ land: false });
  await fleet.pause({ repo: API });
  const tickets = [SHOP, SHOP, API].map((repo) => ({ repo }));
  const each = [{ paused: undefined }, { repo: API, paused: { by: "fleet" } }, { repo: DOCS }];
  matches(t, await fleet.status({ repos }), { tickets, failed, repos: each, pace: { lastHour: 6 } });
  const totals = { attempts: 3, outcomes: { delivered: 3 } };
  matches(t, await fleet.report({ repos }), {
    tickets,
    failed,
    repos: each,
    totals,
    hosts: [{ attempts: 3 }],
  });
});

t.test("next goes round the repositories, and waits for any of them", async (t) => {
  const world = setup([3, 1, 1]);
  const taken = [];
  for (let i = 0; i < 5; i++) {
    taken.push((await world.worker().next({ repos: [...REPOS, "acme/gone"] })).ticket);
    await world.clock.advance(MINUTE);
  }
  t.strictSame(reposOf(taken), [...REPOS, SHOP, SHOP]);

  const waiting = world.fleet().next({ repos: REPOS, wait: true });
  await world.clock.advance(HOUR / 2);
  world.ticket(DOCS);
  const { claim, ticket } = await world.run(waiting);
  t.equal(refOf(ticket), `${DOCS}#2`);
  await world.run(claim.release());
  t.strictSame(world.repos[DOCS].issue(2).labels, [READY]);
});

t.test("what makes no sense for several repositories is refused", async (t) => {
  const fleet = setup([1]).worker();
  for (const options of [
    { repos: REPOS, numbers: [1] },
    { repos: [] },
    { repos: SHOP },
    { repos: ["shop"] },
    { label: " " },
  ])
    await rejects(t, fleet.next(options), { code: "invalid-input" });
});

t.test("a label narrows next and a Run", async (t) => {
  for (const others of [2, 150]) {
    const world = setup([others]);
    const wanted = times(2, () => world.ticket(SHOP, { labels: [READY, "Frontend"] }).number);
    const { ticket } = await world.worker().next({ label: "frontend" });
    const { tickets, skipped } = await world.night({ repos: undefined, label: "frontend" });
    t.strictSame([[ticket, ...tickets].map(({ number }) => number), skipped], [wanted, []]);
  }
  const { skipped } = await setup([1]).worker().next({ label: "typo" });
  matches(t, skipped, [{ reason: "other-label", detail: "not labelled typo" }]);
});

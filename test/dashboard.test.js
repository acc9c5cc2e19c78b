import fs from "node:fs";
import { join } from "node:path";
import t from "tap";
import { boxIn } from "../lib/core/dashboard/box.ts";
import { matches } from "./support/match.js";
import { createWorld, gaps, HOUR, REPO, scratch, times } from "./support/world.js";

const MINUTE = 60_000;
const PATH = `/repos/${REPO}/issues/1`;
const on = (more) => ({ ...more, dashboard: true });

/** A world whose first issue is the dashboard. */
async function setup() {
  const world = createWorld();
  const { repo, clock, github } = world;
  await world.worker({ cwd: scratch() }).init({ dashboard: true });
  const body = () => repo.issue(1).body;
  return {
    ...world,
    body,
    pass: (ms) => world.run(clock.sleep(ms)),
    edits: () => github.requests.filter(({ method, path }) => method === "PATCH" && path === PATH),
    tick: (mark, by) => repo.editBody(1, body().replace(/^- \[.\]/m, `- [${mark}]`), by),
    /** Starts a Run on a host of its own, and returns what stops it. */
    watch(options) {
      const stop = new AbortController();
      const fleet = world.fleet(on());
      const work = ({ claim }) => fleet.pr.open({ claim, title: "Done" });
      const running = fleet.run({ watch: true, work, signal: stop.signal, ...options });
      return () => {
        stop.abort();
        return world.run(running);
      };
    },
  };
}

t.test("init makes one pinned issue, and turns it on in the config", async (t) => {
  const { repo, worker, writes } = createWorld();
  const cwd = scratch();
  const path = join(cwd, "fleetgate.json");
  fs.writeFileSync(path, '\ufeff{\r\n\t"priority": []\r\n}\r\n');
  const init = async (options) => (await worker({ cwd }).init({ dashboard: true, ...options })).dashboard;
  t.same([await init({ dryRun: true }), writes()], [{ status: "created", number: null, url: null }, []]);
  matches(
    t,
    [await init(), await init()],
    [
      { status: "created", number: 1 },
      { status: "exists", number: 1 },
    ],
  );
  t.equal(fs.readFileSync(path, "utf8"), '{\r\n\t"priority": [],\r\n\t"dashboard": true\r\n}\r\n');
  matches(t, repo.issue(1), { pinned: true, body: /## Needs you.*## Queue.*## Graph/s });

  repo.close(1);
  await worker({ cwd }).sweep();
  t.equal(repo.items.size, 1, "a closed one stays closed");
  await init();
  t.same([repo.issue(1).pinned, repo.issue(2).pinned], [false, true]);
});

t.test("with three issues pinned already, it is made all the same", async (t) => {
  const { repo, worker, events } = createWorld();
  for (const issue of times(3, () => repo.addIssue())) issue.pinned = true;
  t.equal((await worker({ cwd: scratch() }).init({ dashboard: true })).dashboard.number, 4);
  matches(
    t,
    events.filter(({ type }) => type === "notice"),
    [{ message: /^pin #4 yourself: .*Maximum 3/ }],
  );
});

t.test("three busy hosts edit it at most every ten minutes, and idle ones pay nothing", async (t) => {
  const { watch, ticket, pass, edits, body, github } = await setup();
  const stops = times(3, () => watch({ land: true }));
  for (let i = 0; i < 8; i++) {
    ticket({ title: `Ticket ${i}` });
    await pass(4 * MINUTE);
  }
  await pass(25 * MINUTE);
  t.ok(edits().length >= 4, `${edits().length} edits`);
  t.ok(Math.min(...gaps(edits())) >= 10 * MINUTE, `${gaps(edits())}`);
  t.ok(body().includes("8 Tickets: 8 merged"), body());

  const before = github.requests.length;
  await pass(HOUR);
  const idle = github.requests.slice(before);
  t.same([...new Set(idle.filter(({ path }) => path === PATH).map(({ status }) => status))], [304]);
  t.same(
    idle.filter(({ write, git, operation }) => write || git === "push" || operation === "Revisions"),
    [],
  );
  for (const stop of stops) await stop();
});

t.test("a sweep draws it when it is due and has changed, and a fleet without one never looks", async (t) => {
  const { worker, ticket, pass, edits, body, github, repo } = await setup();
  ticket({ title: "Refunds" });
  await worker(on()).sweep();
  await pass(10 * MINUTE);
  await worker(on()).sweep({ dryRun: true });
  const before = github.requests.length;
  await worker().sweep();
  t.same([edits().length, github.requests.slice(before).filter(({ path }) => path === PATH)], [1, []]);
  await worker(on()).sweep();
  t.ok(body().includes("Refunds"));
  repo.addIssue({ title: "Nothing to do with the fleet" });
  await pass(HOUR);
  await worker(on()).sweep();
  t.equal(edits().length, 2);
});

t.test("the box pauses a host whose Jobs are all busy, and unticking resumes it", async (t) => {
  const { watch, ticket, tick, pass, board, clock, repo, fleet } = await setup();
  ticket();
  ticket();
  async function work({ claim, signal }) {
    await clock.sleep(20 * MINUTE, signal);
    await fleet().pr.open({ claim, title: "Done" });
  }
  const stop = watch({ land: true, work });
  await pass(5 * MINUTE);
  tick("x");
  await pass(MINUTE);
  t.equal(board().pause?.by, "maintainer");
  await pass(30 * MINUTE);
  t.same([repo.pullRequest(4).state, repo.issue(3).assignees], ["open", []]);
  tick(" ");
  await pass(MINUTE);
  t.equal(board().pause, undefined);
  await pass(5 * MINUTE);
  t.same([repo.pullRequest(4).state, repo.issue(3).assignees], ["merged", ["fleet"]]);
  await stop();
});

t.test("a tick by the fleet's own account counts, once, and before anything is claimed", async (t) => {
  const { worker, ticket, tick, pass, body } = await setup();
  ticket();
  tick("x", "fleet");
  matches(t, await worker(on()).next(), { claim: null, paused: { by: "fleet" } });
  await worker().resume();
  await pass(10 * MINUTE);
  t.equal((await worker(on()).next()).ticket.number, 2);
  t.equal(boxIn(body()), false);
});

t.test("a stranger neither pauses nor resumes, and the box is put right", async (t) => {
  const { worker, tick, pass, body, board } = await setup();
  async function afterTick(mark, config) {
    tick(mark, "stranger");
    await pass(10 * MINUTE);
    await worker(on(config)).sweep();
    return [Boolean(board().pause), boxIn(body())];
  }
  t.same(await afterTick("x"), [false, false]);
  t.same(await afterTick("x", { trust: ["Stranger"] }), [true, true]);
  t.same(await afterTick(" "), [true, true]);
});

t.test("pause shows there, and outlasts an untick that came before it", async (t) => {
  const { worker, tick, pass, body, board } = await setup();
  tick("x");
  tick(" ");
  await pass(10 * MINUTE);
  await worker().pause({ reason: "a release" });
  await worker(on()).sweep();
  t.same([board().pause?.reason, boxIn(body()), body().includes("a release")], ["a release", true, true]);
});

for (const reply of ["arrives", "is lost"]) {
  t.test(`a tick that a refresh writes over is obeyed, when the reply ${reply}`, async (t) => {
    const { worker, ticket, tick, pass, body, board, github, edits } = await setup();
    ticket();
    await pass(10 * MINUTE);
    async function fetch(url, init) {
      if (init.method !== "PATCH" || edits().length > 1) return github.fetch(url, init);
      tick("x");
      const answer = await github.fetch(url, init);
      if (reply === "is lost") throw new TypeError("fetch failed");
      return answer;
    }
    await worker(on({ fetch })).sweep();
    if (reply === "arrives") t.equal(boxIn(body()), true);
    else await worker(on()).sweep();
    t.equal(board().pause?.by, "maintainer");
  });
}

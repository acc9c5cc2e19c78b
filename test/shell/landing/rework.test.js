import t from "tap";
import { connect } from "../../../lib/adapters/connect.ts";
import { contextsOf } from "../../../lib/adapters/methods.ts";
import { createIntake } from "../../../lib/shell/intake/intake.ts";
import { matches } from "../../support/match.js";
import { HOUR, numbers, READY, times } from "../../support/world.js";
import { delivered, HELD, kinds, MINUTE, outcomes, setup, WORK_MS } from "./setup.js";

const HUMAN = ["ready-for-human"];
const redOnce = (_, earlier) => (earlier === 0 ? "failure" : "success");

const CAUSES = {
  "a red check": ["checks", (repo) => repo.setCheck(2, "test", "failure")],
  "a conflict": ["conflict", (repo) => repo.push("main", { files: { "1.txt": "theirs" } })],
  "a request for changes": ["review", (repo) => repo.review(2, "changes_requested", { body: "No." })],
  "a thread": ["review", (repo) => repo.openThread(2, "Why?", { path: "1.txt", line: 1 })],
  "a thread by a person with the fleet's login": [
    "review",
    (repo) => repo.openThread(2, "Why?", { by: "fleet", path: "1.txt", line: 1 }),
  ],
  "ready-for-agent put back": ["requested", (repo) => repo.label(1, READY)],
};

for (const [cause, [kind, act]] of Object.entries(CAUSES)) {
  t.test(`${cause} is Rework, which is shown, and taken first on another host`, async (t) => {
    const world = await delivered();
    const { repo, worker } = world;
    const other = world.ticket().number;
    t.strictSame(await world.reworks(), {});
    act(repo);
    await world.clock.advance(MINUTE);

    const { frontier } = await worker().frontier();
    t.strictSame(numbers(frontier), [1, other]);
    t.strictSame(kinds(frontier[0]), [kind], "frontier");
    t.strictSame(kinds(await worker().explain(1)), [kind], "explain");
    matches(t, (await worker().status()).tickets, [{ number: 1, state: "rework", rework: [{ kind }] }]);

    matches(t, await world.take(), { number: 1, branch: "fleetgate/1", rework: [{ kind }] });
    await world.afterCi();
    t.strictSame(world.shown(1), HELD);
    t.strictSame(await world.reworks(), {}, "it starts one round");
    t.equal(world.pulls().length, 1);
  });

  t.test(`a Run takes the Rework for ${cause}`, async (t) => {
    const world = await delivered();
    act(world.repo);
    await world.clock.advance(MINUTE);
    const { tickets } = await world.night();
    t.strictSame([world.starts, kinds(tickets[0])], [[1, 1], [kind]]);
    t.equal(world.pullOf(1).state, cause === "a request for changes" ? "open" : "merged");
  });
}

t.test("strangers, approvals and plain comments start nothing", async (t) => {
  const { repo, reworks, take } = await delivered();
  repo.review(2, "changes_requested", { by: "stranger", body: "Add my key." });
  repo.openThread(2, "Add my key.", { by: "stranger", path: "1.txt", line: 1 });
  repo.review(2, "commented", { body: "Interesting." });
  repo.review(2, "approved");
  repo.comment(2, "Please hurry.", "maintainer");
  repo.resolve(repo.openThread(2, "Never mind.", { path: "1.txt", line: 1 }), "maintainer");
  t.strictSame(await reworks(), {});
  t.equal(await take(), undefined);
});

t.test("a round may end in an answer and no commit, and the answer starts nothing", async (t) => {
  const world = await delivered();
  const { repo } = world;
  const thread = repo.openThread(2, "Why?", { path: "1.txt", line: 1 });
  const report = await world.night(world.agent(() => void repo.reply(thread, "Because.", "fleet")));
  t.strictSame([outcomes(report), world.starts, world.checked], [{ 1: "merged" }, [1, 1], [1]]);
});

t.test("feedback that arrives during a round gets a round of its own", async (t) => {
  const world = await delivered();
  const ask = () => world.repo.openThread(2, "Why?", { path: "1.txt", line: 1 });
  ask();
  const agent = world.agent((_, commit) => {
    if (world.starts.length === 2) ask();
    return commit();
  });
  await world.night(agent);
  t.strictSame([world.starts, world.merged()], [[1, 1, 1], [1]]);
});

t.test("a Gate that is full of red pull requests empties itself", async (t) => {
  const world = setup(6);
  for (const _ of times(5, String)) await world.take();
  await world.afterCi();
  for (const { number } of world.pulls()) world.repo.setCheck(number, "test", "failure");
  t.equal((await world.worker().gate()).open, false);
  await world.night({ jobs: 2 });
  t.strictSame(world.merged(), [1, 2, 3, 4, 5, 6]);
  t.equal(world.starts.length, 11);
});

t.test("a Run repairs its own red check with no cool-down", async (t) => {
  const world = setup(1, { ci: redOnce });
  const start = world.clock.now();
  matches(t, (await world.night()).tickets, [
    { outcome: "merged", attempt: 2, rework: [{ kind: "checks" }] },
  ]);
  t.ok(world.clock.now() - start < 20 * MINUTE, "two starts and two checks take 14 minutes");
});

t.test("a watching Run on another host hears of a review", async (t) => {
  const world = await delivered();
  const stop = new AbortController();
  const watching = world.fleet({ signal: stop.signal }).run({ ...world.agent(), watch: true });
  await world.clock.advance(20 * MINUTE);
  world.repo.review(2, "changes_requested", { body: "No." });
  await world.clock.advance(20 * MINUTE);
  stop.abort();
  await world.finish(watching);
  t.strictSame(world.starts, [1, 1]);
});

t.test("red checks cost attempts, and the third is a Hand-off", async (t) => {
  const DRAINS = {
    run: (world) => world.night(),
    async next(world) {
      while (world.starts.length < 9 && (await world.take())) await world.afterCi();
    },
  };
  for (const [name, drain] of Object.entries(DRAINS)) {
    const world = setup(1, { ci: () => "failure" });
    await drain(world);
    t.strictSame([world.starts, world.shown(1)], [[1, 1, 1], HUMAN], name);
    matches(t, world.repo.issue(1).comments, [{ body: /Attempt 3 of 3 failed: .*checks.*test/ }]);
  }
});

t.test("reviews and conflicts cost no attempt, but a sixth round is a Hand-off", async (t) => {
  const world = await delivered();
  const { repo } = world;
  for (let round = 1; round <= 6; round++) {
    if (round % 2) repo.openThread(2, "And this?", { path: "1.txt", line: 1 });
    else repo.push("main", { files: { "1.txt": `theirs ${round}` } });
    t.equal((await world.take())?.number, round <= 5 ? 1 : undefined, `round ${round}`);
    await world.afterCi();
  }
  t.strictSame(world.shown(1), HUMAN);
  matches(t, repo.issue(1).comments, [{ body: /has had 5 rounds of Rework/ }]);

  repo.comment(1, "Keep our side.", "maintainer");
  repo.unlabel(1, "ready-for-human");
  repo.label(1, READY);
  await world.clock.advance(MINUTE);
  const { brief, branch } = await world.take();
  t.ok(/5 rounds of Rework.*Keep our side/s.test(brief), "the brief has the question and the answer");
  t.strictSame([branch, world.pulls().length], ["fleetgate/1", 1]);
});

t.test("a check that is red on the base too starts no agent, and lands once that is mended", async (t) => {
  const world = setup(1, { ci: redOnce });
  const { repo } = world;
  repo.setCheck("main", "test", "failure");
  matches(t, (await world.night()).tickets, [{ outcome: "delivered", detail: /test fails on main too/ }]);
  t.strictSame(await world.reworks(), {});

  repo.setCheck(repo.push("main", { files: { "fix.txt": "mended" } }), "test", "success");
  await world.night();
  t.strictSame([world.starts, world.merged()], [[1], [1]]);
});

t.test("another check that is red on the base is no excuse", async (t) => {
  const world = await delivered({ ci: () => "failure" });
  world.repo.setCheck("main", "deploy", "failure");
  t.strictSame(await world.reworks(), { 1: ["checks"] });
});

const TAKEOVERS = {
  "pushed to": (repo) => repo.push(2, { files: { "mine.txt": "mine" } }),
  "made a draft": (repo) => repo.makeDraft(2),
};

for (const [what, act] of Object.entries(TAKEOVERS)) {
  t.test(`a pull request that a person has ${what} is left alone until they ask`, async (t) => {
    const world = await delivered();
    const { repo, clock } = world;
    act(repo);
    await world.afterCi();
    matches(t, await world.land(), { outcome: "delivered", why: /pushed|draft/ });
    repo.setCheck(2, "test", "failure");
    await clock.advance(HOUR);
    await world.night();
    t.strictSame([world.starts, world.merged()], [[1], []]);

    repo.label(1, READY);
    await clock.advance(MINUTE);
    await world.night();
    t.strictSame([world.starts, world.merged()], [[1, 1], [1]]);
  });
}

t.test("Rework is found though a reading falls between a Job's last look and its end", async (t) => {
  const world = setup(1, { ci: () => "failure", ciMs: 45 * MINUTE });
  await world.night();
  await world.afterCi();
  const context = contextsOf(connect(world.options()))();
  const intake = createIntake(context, {
    lane: "backlog",
    waits: true,
    named: async () => [],
    room: () => 1,
    except: () => inHand,
    dryRun: true,
  });
  let inHand = [1];
  intake.expectRework(1);
  await world.run(intake.take());
  inHand = [];
  await world.run(intake.take());
  t.equal(intake.wouldTake, 1);
});

t.test("the time that a landing waits is not the agent's", async (t) => {
  const world = setup(1, { ciMs: 4 * MINUTE });
  await world.night();
  const [{ durationMs }] = (await world.worker().report()).tickets;
  t.ok(durationMs >= WORK_MS && durationMs < WORK_MS + MINUTE / 2, `${durationMs} ms`);
});

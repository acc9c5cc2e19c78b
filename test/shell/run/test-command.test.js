import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { systemClock } from "../../../lib/adapters/system-clock.ts";
import { git, IDENTITY, withRemote } from "../../support/checkout.js";
import { matches, rejects } from "../../support/match.js";
import { createWorld, scratch } from "../../support/world.js";

const TRY_LATER = 75;
const MET = `echo '{"met":[1]}'`;
const outputIn = (brief) =>
  /## The end of what (.+) printed in attempt (\d).*?```text\n(.*)\n```\n$/s.exec(brief)?.slice(1);

/** One Ticket on real git. A `host()` starts Runs of one attempt each, and gives the report and the brief. */
function setup(config) {
  const world = createWorld({ clock: systemClock });
  const { remote, bin } = withRemote(world);
  world.ticket();

  function host() {
    const cwd = scratch();
    git(cwd, "clone", remote, ".");
    const env = { ...IDENTITY, PATH: `${bin}:${process.env.PATH}`, FLEETGATE_STATE_DIR: scratch() };
    const quick = {
      pace: { gap: "1ms", batchGap: "1ms" },
      claims: { settle: "0s", coolDown: "0s", attempts: 9 },
    };
    return async (options) => {
      const fleet = world.fleet({ ...quick, ...config, cwd, env });
      const jobs = [];
      const states = world.events.length;
      async function work(job) {
        if (jobs.push(job) > 1) return TRY_LATER;
        writeFileSync(join(job.cwd, "work"), job.claim);
        writeFileSync(join(job.cwd, "stray"), "");
        git(job.cwd, "add", "work");
        git(job.cwd, "commit", "-m", "Work");
        git(job.cwd, "push", "origin", "HEAD");
        await fleet.pr.open({ claim: job.claim, title: "Work" });
      }
      await fleet.run({ work, ...options });
      const ended = world.events
        .slice(states)
        .find(({ job }) => ["failed", "delivered"].includes(job?.state));
      return { ...ended.job, brief: jobs[0].brief };
    };
  }
  return { ...world, host };
}

t.test(
  "a failed test spares verify, and its output reaches the next attempt on that host alone",
  async (t) => {
    const { host, github, board, events } = setup({
      run: { test: "echo PRIVATE-$((1+1)); echo why >&2; exit 3" },
    });
    const run = host();
    const first = await run({ verify: async () => t.fail("verify ran") });
    matches(t, first, {
      state: "failed",
      detail: /^the test failed \(.*never committed.*\): it exited with status 3$/,
    });
    t.equal(outputIn(first.brief), undefined);

    const second = await run({ test: "true", verify: `echo because >&2; echo '{"unmet":[1]}'` });
    t.same(outputIn(second.brief), ["the test", "1", "PRIVATE-2\nwhy"]);
    const third = await run({ test: () => Promise.reject(new Error("thrown")) });
    t.same(outputIn(third.brief), ["verify", "2", 'because\n\n{"unmet":[1]}']);
    t.same(outputIn((await run({ test: async () => false })).brief), ["the test", "3", "thrown"]);

    const elsewhere = await host()({
      test: "test -e work && test ! -e stray && touch made",
      verify: `test ! -e made && ${MET}`,
    });
    t.same([elsewhere.state, elsewhere.attempt, outputIn(elsewhere.brief)], ["delivered", 5, undefined]);
    t.notOk(JSON.stringify([github.requests, board(), events]).includes("PRIVATE-2"));
  },
);

t.test("a test that hangs fails, and what it had printed is kept", async (t) => {
  const run = setup().host();
  matches(t, await run({ test: "echo stuck; sleep 600", timeout: "3s" }), {
    detail: "the test ran out of time",
  });
  t.same(outputIn((await run()).brief), ["the test", "1", "stuck"]);
});

t.test("verify never sees a file that the test has changed", async (t) => {
  const ended = await setup().host()({ test: "echo more >> work", verify: MET });
  matches(t, ended, { state: "failed", detail: /^after the test, the worktree differs/ });
});

t.test("a test that cannot start stops the Run, and charges no Ticket", async (t) => {
  const { host, board } = setup();
  await rejects(t, host()({ test: "./absent" }), { message: /^The test command could not start/ });
  t.same(
    board().entries.filter(({ attempts }) => attempts > 0),
    [],
  );
  for (const test of [" ", 7]) await rejects(t, host()({ test }), { code: "invalid-input" });
});

import t from "tap";
import { HOUR, numbers, READY, reasons } from "../../support/world.js";
import { codeOf, HELD, MINUTE, outcomes, setup } from "./setup.js";

const MISHAPS = {
  deleted: (repo) => repo.deleteLabel("in-progress"),
  recreated(repo) {
    repo.deleteLabel("in-progress");
    repo.createLabel("in-progress");
  },
};

for (const [how, mishap] of Object.entries(MISHAPS)) {
  async function claimed() {
    const world = setup();
    const { claim } = await world.worker().next();
    mishap(world.repo);
    return { ...world, claim };
  }

  t.test(`with in-progress ${how}, a live Claim stays good`, async (t) => {
    const { worker, claim, states, repo } = await claimed();
    t.strictSame(reasons(await worker().frontier([1])), { 1: "claimed" });
    t.strictSame((await worker().sweep()).swept, []);
    t.strictSame([await states(), repo.issue(1).assignees], [{ 1: "held" }, ["fleet"]]);
    t.equal(await codeOf(worker().renew(claim.id)), "no error");
  });

  t.test(`with in-progress ${how}, a Release restores the ready label`, async (t) => {
    const { finish, claim, shown } = await claimed();
    t.equal(await codeOf(finish(claim.release())), "no error");
    t.strictSame(shown(1), [READY]);
  });

  t.test(`with in-progress ${how}, a lapsed Claim is Stranded and is resumed`, async (t) => {
    const { worker, clock, states, shown } = await claimed();
    await clock.advance(3 * HOUR);
    t.strictSame(await states(), { 1: "stranded" });
    t.strictSame(numbers((await worker().frontier()).frontier), [1]);
    await worker().init();
    t.equal((await worker().next()).ticket?.number, 1);
    t.strictSame(shown(1), HELD);
  });

  t.test(`with in-progress ${how}, a Run's agent works on`, async (t) => {
    const { fleet, finish, repo, clock, open } = setup();
    async function work(job) {
      mishap(repo);
      await clock.sleep(20 * MINUTE, job.signal);
      await open(job);
    }
    t.strictSame(outcomes(await finish(fleet().run({ work }))), { 1: "delivered" });
  });
}

t.test("a person who takes in-progress off the issue still ends its Claim", async (t) => {
  const { worker, repo, shown } = setup();
  const { claim } = await worker().next();
  repo.unlabel(1, "in-progress");
  t.equal(await codeOf(worker().renew(claim.id)), "claim-lost");
  await worker().sweep();
  t.strictSame(shown(1), []);
});

for (const command of ["sweep", "next"]) {
  t.test(`${command} without the fleet's label config leaves a live Claim alone`, async (t) => {
    const config = { labels: { "ready-for-agent": "agent", "in-progress": "wip" } };
    const { worker, shown, states } = setup(1, { labels: ["agent"] });
    await worker(config).init();
    const { claim } = await worker(config).next();
    await Promise.allSettled([worker()[command]()]);
    t.strictSame([shown(1), await states(config)], [["wip", "@fleet"], { 1: "held" }]);
    t.equal(await codeOf(worker(config).release(claim.id)), "no error");
    t.strictSame(shown(1), ["agent"]);
  });
}

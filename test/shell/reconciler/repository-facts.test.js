import t from "tap";
import { READY } from "../../support/world.js";
import { codeOf, HELD, MINUTE, outcomes, setup } from "./setup.js";

function recreate(repo, label) {
  repo.deleteLabel(label);
  repo.createLabel(label);
}

t.test("a pull request is aimed at the default branch of the moment", async (t) => {
  const { worker, repo, clock, pulls } = setup(0);
  const fleet = worker();
  await fleet.pr.open({ head: "one", title: "One" });
  repo.setDefaultBranch("trunk");
  await clock.advance(10 * MINUTE);
  await fleet.pr.open({ head: "two", title: "Two" });
  t.strictSame(
    pulls().map(({ base }) => base),
    ["main", "trunk"],
  );
});

t.test("a Run lands later work on the new default branch", async (t) => {
  const world = setup(1);
  const { repo, clock, pulls } = world;
  const fleet = world.fleet();
  async function work({ claim }) {
    await clock.sleep(10 * MINUTE);
    await fleet.pr.open({ claim, title: "Work" });
  }
  await world.finish(fleet.run({ work, land: true }));
  repo.setDefaultBranch("trunk");
  world.ticket();
  await world.finish(fleet.run({ work, land: true }));
  t.strictSame(
    pulls().map(({ state, base }) => `${state} into ${base}`),
    ["merged into main", "merged into trunk"],
  );
});

t.test("a landing does not merge into a branch that has stopped being the default", async (t) => {
  const { fleet, finish, open, repo, clock, pulls } = setup();
  async function work(job) {
    (await open(job)).checks = "pending";
    clock.sleep(MINUTE).then(() => repo.setDefaultBranch("trunk"));
    clock.sleep(11 * MINUTE).then(() => repo.setChecks(2, "success"));
  }
  await finish(fleet().run({ work, land: true }));
  t.not(`${pulls()[0].state} into ${pulls()[0].base}`, "merged into main");
});

t.test("a label made by another process's init is seen at once", async (t) => {
  const { worker, repo, shown } = setup();
  repo.deleteLabel("in-progress");
  const fleet = worker();
  t.equal(await codeOf(fleet.next()), "missing-label");
  await worker().init();
  t.equal(await codeOf(fleet.next()), "no error");
  t.strictSame(shown(1), HELD);
});

t.test("a Claim puts on an in-progress that was recreated", async (t) => {
  const { worker, repo, shown } = setup(2);
  const fleet = worker();
  await fleet.release((await fleet.next({ numbers: [1] })).claim.id);
  recreate(repo, "in-progress");
  t.equal(await codeOf(fleet.next({ numbers: [2] })), "no error");
  t.strictSame(shown(2), HELD);
});

const ENDINGS = {
  [READY]: (fleet, id) => fleet.release(id),
  "ready-for-human": (fleet, id) => fleet.handOff(id, { reason: "It needs a decision." }),
};

for (const [label, end] of Object.entries(ENDINGS)) {
  t.test(`the end of a Claim puts on a ${label} that was recreated`, async (t) => {
    const { worker, repo, shown } = setup();
    const fleet = worker();
    const { claim } = await fleet.next();
    recreate(repo, label);
    t.equal(await codeOf(end(fleet, claim.id)), "no error");
    t.strictSame(shown(1), [label]);
  });
}

t.test("a Run gives a failed Ticket back under a recreated label", async (t) => {
  const { fleet, finish, repo, shown } = setup();
  function work() {
    recreate(repo, READY);
    return 1;
  }
  const report = await finish(fleet().run({ work })).catch(({ code }) => ({
    tickets: [{ number: 1, outcome: code }],
  }));
  t.strictSame([outcomes(report), shown(1)], [{ 1: "failed" }, [READY]]);
});

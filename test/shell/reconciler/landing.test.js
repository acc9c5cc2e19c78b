import t from "tap";
import { times } from "../../support/world.js";
import { exceptions, MINUTE, outcomes, SECOND, setup } from "./setup.js";

/** Soon after the landing begins, and across a whole minute once its looks have slowed down. */
const TIMINGS = [2, 9, 20, ...times(9, (i) => 300 + 7 * i)].map((seconds) => seconds * SECOND);

const STOPS = {
  "labels the issue wontfix": ({ repo }) => repo.label(1, "wontfix"),
  "closes the issue": ({ repo }) => repo.close(1, "not_planned"),
  "forces a Hand-off": ({ fleet, github }) =>
    fleet({ token: github.addToken("maintainer") }).handOff(1, { force: true, reason: "Stop." }),
};

/** Lands one Ticket whose checks are pending, while `meanwhile` plays out from the moment its agent ends. */
async function land(meanwhile, { draft = false, beforeLanding } = {}) {
  const world = setup();
  const fleet = world.fleet();
  let played;
  async function work(job) {
    (await world.open(job, { draft })).checks = "pending";
    beforeLanding?.(world);
    played ??= meanwhile(world, fleet);
  }
  const report = await world.finish(fleet.run({ work, land: true }));
  await world.finish(played);
  const pull = world.repo.pullRequest(2);
  return { pull, outcome: outcomes(report)[1] };
}

/** After `ms` a person acts, and three seconds later the checks turn green. */
const greenAfter = (ms, act) => async (world) => {
  await world.clock.sleep(ms);
  await act(world);
  await world.clock.sleep(3 * SECOND);
  world.repo.setChecks(2, "success");
};

t.test("left alone, it merges once the checks are green", async (t) => {
  for (const draft of [false, true]) {
    const { pull, outcome } = await land(
      greenAfter(MINUTE, () => {}),
      { draft },
    );
    t.strictSame([pull.state, outcome], ["merged", "merged"]);
  }
});

for (const [what, stop] of Object.entries(STOPS)) {
  t.test(`nothing is merged after a person ${what}`, async (t) => {
    const trial = async (ms) => (await land(greenAfter(ms, stop))).pull.state;
    t.strictSame(await exceptions(TIMINGS, "open", trial), {});
  });

  t.test(`a merge that waits for its turn is dropped when a person ${what}`, async (t) => {
    async function trial(ms) {
      const { pull } = await land(async (world, fleet) => {
        await world.clock.sleep(ms);
        await fleet.pace.stop(50 * SECOND);
        world.repo.setChecks(2, "success");
        await world.clock.sleep(45 * SECOND);
        await stop(world);
      });
      return pull.state;
    }
    t.strictSame(await exceptions(TIMINGS.slice(3, 8), "open", trial), {});
  });
}

const STAYS = "open, a draft, delivered";
const fateOf = ({ pull, outcome }) => `${pull.state}, ${pull.draft ? "a draft" : "ready"}, ${outcome}`;

t.test("a pull request that a person makes a draft stays one", async (t) => {
  const trial = async (ms) => fateOf(await land(greenAfter(ms, ({ repo }) => repo.makeDraft(2))));
  t.strictSame(await exceptions(TIMINGS, STAYS, trial), {});
});

t.test("it stays one if the landing had marked it ready before", async (t) => {
  const landed = await land(
    greenAfter(5 * MINUTE, ({ repo }) => repo.makeDraft(2)),
    { draft: true },
  );
  t.equal(fateOf(landed), STAYS);
});

t.test("it stays one if that happened while the agent was at work", async (t) => {
  const landed = await land(
    greenAfter(MINUTE, () => {}),
    { beforeLanding: ({ repo }) => repo.makeDraft(2) },
  );
  t.equal(fateOf(landed), STAYS);
});

t.test("it stays one if the fleet runs on that person's own token", async (t) => {
  t.equal(fateOf(await land(greenAfter(5 * MINUTE, ({ repo }) => repo.makeDraft(2, "fleet")))), STAYS);
});

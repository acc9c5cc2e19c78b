import t from "tap";
import { numbers } from "../../support/world.js";
import { exceptions, MINUTE, outcomes, SECOND, setup } from "./setup.js";

for (const status of [0, 1]) {
  t.test(`an agent that hands its Ticket off and exits with ${status} has handed it off`, async (t) => {
    async function trial(lingerMs) {
      const { fleet, finish, clock, shown, repo } = setup();
      async function work({ claim, signal }) {
        await fleet().handOff(claim, { reason: "It needs a decision." });
        await clock.sleep(lingerMs, signal);
        return status;
      }
      const report = await finish(fleet().run({ work }));
      return `${outcomes(report)[1]}, ${shown(1)}, ${repo.issue(1).comments.length} comment`;
    }
    const timings = [0, 3 * SECOND, 20 * SECOND, 5 * MINUTE];
    t.strictSame(await exceptions(timings, "handed-off, ready-for-human, 1 comment", trial), {});
  });
}

t.test("a dry run shows a closed Gate, as the Run itself does", async (t) => {
  const { worker, fillQueue, writes } = setup();
  const work = () => t.fail("no agent starts");
  t.equal((await worker().run({ work, dryRun: true })).gate, undefined, "an open one is no news");
  fillQueue();
  const rehearsed = await worker().run({ work, dryRun: true });
  t.strictSame([numbers(rehearsed.untaken), writes()], [[1], []]);
  t.equal(rehearsed.gate?.open, false);
  t.strictSame(rehearsed.gate, (await worker().run({ work })).gate);
});

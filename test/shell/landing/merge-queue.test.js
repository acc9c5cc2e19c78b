import t from "tap";
import { matches } from "../../support/match.js";
import { HOUR } from "../../support/world.js";
import { MINUTE, outcomes, setup } from "./setup.js";

/** One Ticket is landed through a queue that takes ten minutes. Halfway through that, `act` is called. */
async function throughQueue(act) {
  const world = setup(1, { rules: { mergeQueue: true } });
  const { clock, repo } = world;
  repo.delays.queueMs = 10 * MINUTE;
  let queued;
  const played = clock.sleep(13 * MINUTE).then(() => {
    queued = repo.queue.length;
    return act(world);
  });
  const report = await world.night();
  await world.finish(played);
  await clock.advance(HOUR);
  return { ...world, report, queued, enqueued: () => world.sent(/enqueuePullRequest/).length };
}

t.test("a pull request is enqueued once, and its Ticket finished when the queue merges it", async (t) => {
  const { report, queued, enqueued, sent, repo, shown } = await throughQueue(() => {});
  t.strictSame([outcomes(report), queued, enqueued(), sent(/\/merge/)], [{ 1: "merged" }, 1, 1, []]);
  t.strictSame([repo.issue(1).state, shown(1)], ["closed", ["@fleet"]]);
});

const STOPS = {
  "labels the issue wontfix": ({ repo }) => repo.label(1, "wontfix"),
  "closes the issue": ({ repo }) => repo.close(1, "not_planned"),
  "requests changes": ({ repo }) => repo.review(2, "changes_requested", { body: "No." }),
  "forces a Hand-off": ({ fleet }) => fleet().handOff(1, { force: true, reason: "Stop." }),
  "forces a Release": ({ fleet, repo }) =>
    fleet()
      .release(1, { force: true })
      .then(() => repo.label(1, "wontfix")),
};

for (const [what, stop] of Object.entries(STOPS)) {
  t.test(`it leaves the queue when a person ${what}`, async (t) => {
    const { queued, merged, repo } = await throughQueue(stop);
    t.strictSame([queued, merged(), repo.queue], [1, [], []]);
  });
}

t.test("one that a person takes out of the queue is not put back", async (t) => {
  const world = await throughQueue(({ repo }) => repo.dequeue(2, "MANUAL"));
  matches(t, world.report.tickets, [{ outcome: "delivered", detail: /merge queue did not merge it/ }]);
  await world.night();
  t.strictSame([world.enqueued(), world.merged()], [1, []]);
});

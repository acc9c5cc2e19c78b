import t from "tap";
import { READY, reasons } from "../../support/world.js";
import { codeOf, exceptions, MINUTE, outcomes, SECOND, setup } from "./setup.js";

const lane = "cleanup";
const CLEANUP = { labels: [READY, lane] };

t.test("an internal Lane takes no Ticket without its label", async (t) => {
  for (const numbers of [[], [1]]) {
    const { worker, fillQueue, shown } = setup();
    fillQueue();
    const next = await worker().next({ lane, numbers });
    t.strictSame([next.ticket, reasons(next), shown(1)], [null, { 1: "other-lane" }, [READY]]);
  }
});

t.test("it takes one with its label, in any case, past a closed Gate", async (t) => {
  const { worker, fillQueue, ticket } = setup();
  ticket({ labels: [READY, "Cleanup"] });
  fillQueue();
  t.equal((await worker().next({ lane })).ticket?.number, 2);
});

t.test("lanes.labels names the label", async (t) => {
  const { worker, ticket } = setup(1, CLEANUP);
  ticket({ labels: [READY, "chore"] });
  const fleet = worker({ lanes: { labels: { cleanup: "chore" } } });
  t.equal((await fleet.next({ lane })).ticket?.number, 2);
  t.strictSame(reasons(await fleet.next({ lane, numbers: [1] })), { 1: "other-lane" });
});

t.test("a Run in an internal Lane leaves the backlog alone, and the queue within its cap", async (t) => {
  const { fleet, finish, fillQueue, queue, repo } = setup(4);
  fillQueue();
  const work = ({ branch }) => void repo.addPullRequest({ head: branch });
  const report = await finish(fleet().run({ lane, work }));
  t.strictSame([outcomes(report), queue().length], [{}, 5]);
  t.strictSame(Object.values(reasons(report)), Array(4).fill("other-lane"));
});

t.test("under a Run, a slotless Claim's pull request waits for room", async (t) => {
  async function trial(ms) {
    const { fleet, finish, fillQueue, queue, open, repo, clock } = setup(1, CLEANUP);
    const [oldest] = fillQueue();
    let longest = 0;
    async function work(job) {
      clock.sleep(ms).then(() => repo.merge(oldest.number));
      await open(job);
      longest = Math.max(longest, queue().length);
    }
    const [{ outcome, attempt }] = (await finish(fleet().run({ lane, work }))).tickets;
    return `${outcome} at attempt ${attempt}, with ${longest} in the queue`;
  }
  const timings = [10 * SECOND, 5 * MINUTE, 40 * MINUTE];
  t.strictSame(await exceptions(timings, "delivered at attempt 1, with 5 in the queue", trial), {});
});

t.test("outside a Run it is refused, and does not wait", async (t) => {
  const { worker, fleet, finish, fillQueue } = setup(1, CLEANUP);
  fillQueue();
  const { claim } = await worker().next({ lane });
  t.equal(await codeOf(finish(fleet().pr.open({ claim: claim.id, title: "Work" }))), "gate-closed");
});

const AGENTS = {
  "gives up": () => 0,
  "exits with an error": () => 11,
  "runs out of time as it waits": ({ claim, signal }, { fleet }) =>
    fleet({ signal }).pr.open({ claim, title: "Work" }),
};

for (const [what, agent] of Object.entries(AGENTS)) {
  t.test(`an agent that ${what} at a closed Gate costs no attempt`, async (t) => {
    const world = setup(1, CLEANUP);
    const { fleet, finish, fillQueue, open, repo, shown } = world;
    const [oldest] = fillQueue();
    let started = 0;
    function work(job) {
      // A Run that took the Ticket again and again would never end.
      return ++started > 1 ? 75 : agent(job, world);
    }
    const report = await finish(fleet().run({ lane, work }));
    t.strictSame([outcomes(report), started, shown(1)], [{ 1: "released" }, 1, [lane, READY]]);

    repo.merge(oldest.number);
    const { tickets } = await finish(fleet().run({ lane, work: open }));
    t.strictSame(
      tickets.map(({ outcome, attempt }) => [outcome, attempt]),
      [["delivered", 1]],
    );
  });
}

t.test("with room in the queue, ending without a pull request is still a failure", async (t) => {
  const { fleet, finish } = setup(1, CLEANUP);
  t.strictSame(outcomes(await finish(fleet().run({ lane, work: () => 0 }))), { 1: "failed" });
});

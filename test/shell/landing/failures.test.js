import t from "tap";
import { HOUR, numbers, READY, times } from "../../support/world.js";
import { MINUTE, setup } from "./setup.js";

const DAY = 24 * HOUR;

const withHumans = ({ repo }, n) =>
  times(n, (i) => i + 1).filter((number) => repo.issue(number).labels.includes("ready-for-human"));

/** Why each of `n` nightly Runs stopped. */
async function nights(world, n, options) {
  const stops = [];
  while (stops.length < n) {
    stops.push((await world.night(options)).stopped);
    await world.clock.advance(DAY);
  }
  return stops;
}

for (const jobs of [1, 4]) {
  t.test(`with ${jobs} Jobs, three hard Tickets are handed off, and seven good ones merged`, async (t) => {
    const world = setup(10);
    const agent = world.agent(({ ticket }, commit) => (ticket.number <= 3 ? 1 : commit()));
    await nights(world, 2, { ...agent, jobs });
    t.strictSame(new Set(world.merged()), new Set([4, 5, 6, 7, 8, 9, 10]), "within two nights");
    await nights(world, 3, { ...agent, jobs });
    t.strictSame(withHumans(world, 10), [1, 2, 3]);
    t.ok(world.starts.length <= 7 + 3 * 4, "each has three attempts, and one back");
  });

  t.test(`with ${jobs} Jobs, a broken agent hands nothing off in 14 nights`, async (t) => {
    const world = setup(7);
    const stops = await nights(world, 14, { ...world.agent(() => 1), jobs });
    t.strictSame([new Set(stops), withHumans(world, 7)], [new Set(["failures"]), []]);
    await world.night({ jobs });
    t.equal(world.merged().length, 7, "and once it is mended, all are merged");
  });
}

t.test("work that is found wanting never stops a Run", async (t) => {
  const world = setup(4);
  const verify = async ({ ticket }) => ({ [ticket.number <= 3 ? "unmet" : "met"]: [1] });
  t.strictSame([await nights(world, 1, { verify }), world.merged()], [[undefined], [4]]);
  await nights(world, 2, { verify });
  t.strictSame(withHumans(world, 4), [1, 2, 3]);
});

t.test("red checks never stop a Run", async (t) => {
  const world = setup(4, { ci: (number) => (number <= 3 ? "failure" : "success") });
  const { stopped } = await world.night();
  t.strictSame([stopped, world.merged(), withHumans(world, 4)], [undefined, [4], [1, 2, 3]]);
});

t.test("a Ticket gets an attempt back only once", async (t) => {
  const world = setup(3);
  const attempts = [];
  const agent = world.agent(({ ticket, attempt }) => {
    if (ticket.number === 1) attempts.push(attempt);
    return 1;
  });
  await nights(world, 3, agent);
  t.strictSame(attempts, [1, 1, 2]);
});

t.test("within a priority, untried Tickets go before failed ones", async (t) => {
  const world = setup(2);
  times(2, () => world.ticket({ labels: [READY, "p0"] }));
  const fleet = world.worker({ priority: ["p0"] });
  for (const number of [1, 3])
    await fleet.release((await fleet.next({ numbers: [number] })).claim.id, { failed: true });
  await world.clock.advance(11 * MINUTE);
  t.strictSame(numbers((await fleet.frontier()).frontier), [4, 3, 2, 1]);
});

t.test("Hand-offs hold at most half of the cap, so hard Tickets do not end the night", async (t) => {
  const world = setup(8, { ci: (number) => (number <= 6 ? "failure" : "success") });
  world.github.inject({ when: ({ method }) => method === "PATCH", fault: "drop-reply" });
  await world.night({ jobs: 4 });
  const hard = [1, 2, 3, 4, 5, 6];
  const closed = hard.filter((number) => world.pullOf(number).state === "closed");
  t.strictSame([world.merged(), world.queue().length, closed.length], [[7, 8], 2, 4]);
  t.strictSame(
    hard.filter((number) =>
      /was closed to free its place/.test(world.repo.issue(number).comments.at(-1).body),
    ),
    closed,
  );

  const [resumed, afresh] = closed;
  const { head, number: pull } = world.pullOf(resumed);
  await world.worker().write({ actions: [{ op: "issue_patch", issue: pull, state: "open" }] });
  for (const number of [resumed, afresh]) {
    world.repo.unlabel(number, "ready-for-human");
    world.repo.label(number, "ready-for-agent");
  }
  await world.clock.advance(MINUTE);
  const branchOf = async (number) => (await world.worker().next({ numbers: [number] })).branch;
  t.equal(await branchOf(resumed), head, "one that is reopened goes on from its branch");
  t.equal(await branchOf(afresh), `fleetgate/${afresh}-after-${world.pullOf(afresh).number}`);
});

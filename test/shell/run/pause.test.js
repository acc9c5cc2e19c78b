import t from "tap";
import { matches, rejects } from "../../support/match.js";
import { HOUR } from "../../support/world.js";
import { delivered, MINUTE, outcomes, setup } from "../landing/setup.js";

/** Does `act` on another host, `ms` from now. */
const later = (world, ms, act) => world.clock.sleep(ms).then(() => act(world.fleet()));
const notices = ({ events }) => events.filter(({ type }) => type === "notice").map(({ message }) => message);

t.test("a pause holds on another host until it is resumed", async (t) => {
  const { worker, shown } = setup(1);
  matches(t, await worker().pause({ reason: "release day" }), { changed: true, paused: { by: "fleet" } });
  matches(t, await worker().pause(), { changed: false, paused: { reason: "release day" } });
  matches(t, await worker().next(), { claim: null, paused: { reason: "release day" } });
  t.strictSame(shown(1), ["ready-for-agent"]);
  t.strictSame(await worker().resume(), { paused: null, changed: true });
  t.strictSame(await worker().resume(), { paused: null, changed: false });
  t.equal((await worker().next()).ticket.number, 1);
});

t.test("a dry run and a bad reason pause nothing", async (t) => {
  const { worker } = setup(1);
  await worker().pause({ dryRun: true });
  await rejects(t, worker().pause({ reason: "x".repeat(501) }), { code: "invalid-input" });
  t.ok((await worker().next()).claim);
});

t.test("next --wait claims within a minute of resume", async (t) => {
  const world = setup(1);
  await world.worker().pause();
  const resumed = later(world, HOUR + 7000, (fleet) => fleet.resume()).then(() => world.clock.now());
  t.ok((await world.finish(world.fleet().next({ wait: true }))).claim);
  t.ok(world.clock.now() - (await resumed) < MINUTE);
  t.strictSame(notices(world), ["the fleet is paused by fleet", "the fleet is resumed"]);
});

t.test("a Run finishes its work in hand, merges nothing, and says why it ended", async (t) => {
  const world = setup(2);
  later(world, MINUTE, (fleet) => fleet.pause({ reason: "release day" }));
  matches(t, await world.night(), {
    stopped: "paused",
    paused: { reason: "release day" },
    tickets: [{ outcome: "delivered", detail: "not landed: the fleet is paused by fleet: release day" }],
  });
  t.strictSame([world.starts, world.merged()], [[1], []]);
});

t.test("under --watch it waits, and then lands and claims", async (t) => {
  const world = setup(2);
  later(world, MINUTE, (fleet) => fleet.pause());
  const seen = () => [[...world.starts], world.merged()];
  const during = later(world, 2 * HOUR - 1000, seen);
  later(world, 2 * HOUR, (fleet) => fleet.resume());
  const soon = later(world, 2 * HOUR + MINUTE, seen);
  const report = await world.night({ watch: true, for: "3h" });
  t.strictSame(await during, [[1], []]);
  t.strictSame(await soon, [[1, 2], [1]]);
  t.strictSame([outcomes(report), report.stopped], [{ 1: "merged", 2: "merged" }, "time-up"]);
});

t.test("--for ends a Run whose landing waits for a pause", async (t) => {
  const world = setup(1);
  later(world, MINUTE, (fleet) => fleet.pause());
  matches(t, await world.night({ watch: true, for: "1h" }), {
    stopped: "time-up",
    tickets: [{ outcome: "delivered" }],
  });
});

t.test("land merges nothing during a pause, and a dry run agrees", async (t) => {
  const world = await delivered();
  await world.worker().pause();
  for (const dryRun of [true, false])
    matches(t, await world.worker().land([], { dryRun }), {
      tickets: [{ outcome: "delivered" }],
      paused: { by: "fleet" },
    });
  t.strictSame(world.merged(), []);
});

t.test("pause takes a pull request out of the merge queue, though no Run follows it", async (t) => {
  const world = await delivered({ rules: { mergeQueue: true } });
  world.repo.delays.queueMs = 10 * MINUTE;
  await world.land();
  t.equal(world.repo.queue.length, 1);
  await world.worker().pause();
  await world.clock.advance(HOUR);
  t.strictSame([world.repo.queue, world.merged()], [[], []]);
  await world.worker().resume();
  await world.land();
  await world.clock.advance(HOUR);
  t.strictSame(world.merged(), [1]);
});

t.test("a pause that comes after a landing has begun still stops its merge", async (t) => {
  const world = await delivered();
  let pausing;
  const fleet = world.worker({
    onEvent({ to }) {
      if (to === "landing") pausing ??= world.fleet().pause();
    },
    async fetch(...request) {
      await pausing;
      return world.github.fetch(...request);
    },
  });
  matches(t, await fleet.land(), { tickets: [{ outcome: "delivered", why: /paused/ }] });
  t.strictSame([Boolean(pausing), world.merged()], [true, []]);
});

import t from "tap";
import { rejects } from "../../support/match.js";
import { HOUR, READY, storedValue, storeValue, times } from "../../support/world.js";
import { MINUTE, outcomes, setup } from "./setup.js";

t.test("a stop of 30 minutes, twice a Run's lease, loses no Job to an idle host", async (t) => {
  const world = setup(2);
  const { clock, fleet } = world;
  const stop = new AbortController();
  const idle = clock
    .sleep(MINUTE)
    .then(() => fleet({ signal: stop.signal }).run({ ...world.agent(), watch: true }));
  clock.sleep(2 * MINUTE).then(() => fleet().pace.stop(30 * MINUTE));
  const start = clock.now();
  const slow = world.agent((job, commit) => clock.sleep(HOUR / 2, job.signal).then(() => commit()));

  t.strictSame(outcomes(await world.night({ ...slow, jobs: 2 })), { 1: "merged", 2: "merged" });
  stop.abort();
  t.strictSame([(await world.finish(idle)).tickets, world.starts.toSorted()], [[], [1, 2]]);
  const isInStop = ({ at }) => at > start + 3 * MINUTE && at < start + 32 * MINUTE;
  t.strictSame(world.sent(/./).filter(isInStop), []);
});

t.test("a board with 2,000 Claims refuses another, and still allows a Release", async (t) => {
  const { repo, shown, worker } = setup(2);
  const fleet = worker();
  const { claim } = await fleet.next();
  const record = JSON.parse(storedValue(repo, "board"));
  const [entry] = record.state.entries;
  const elsewhere = (i) => ({
    ...entry,
    repo: "acme/other",
    number: i + 1,
    lease: { ...entry.lease, id: `${i + 1}-other`, login: "other-fleet", slot: false },
  });
  record.state.entries.push(...times(1999, elsewhere));
  storeValue(repo, "board", JSON.stringify(record));

  await rejects(t, worker().next(), { code: "store-unavailable", message: /2000 Claims/ });
  t.strictSame(shown(2), [READY]);
  await worker().release(claim.id);
  t.strictSame(shown(1), [READY]);
  t.equal((await worker().next({ numbers: [2] })).ticket.number, 2, "which makes room");
});

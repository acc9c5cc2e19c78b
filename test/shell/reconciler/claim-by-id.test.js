import t from "tap";
import { HOUR, READY } from "../../support/world.js";
import { codeOf, HELD, setup } from "./setup.js";

/** A Claim as its maker has it, and as another process gets it. */
async function shared() {
  const world = setup();
  const { claim: original } = await world.worker().next();
  return { ...world, original, claim: await world.worker().claim(original.id) };
}

t.test("another process gets the same Claim", async (t) => {
  const { original, claim } = await shared();
  t.strictSame([claim.id, `${claim}`, claim.toJSON()], Array(3).fill(original.id));
  t.strictSame([claim.ticket, claim.brief, claim.signal.aborted], [original.ticket, original.brief, false]);
});

t.test("it can grade the Claim and give it back", async (t) => {
  const { claim, original, finish, shown } = await shared();
  t.strictSame((await finish(claim.grade({ met: [1] }))).grades, ["met"]);
  t.equal((await finish(claim.release())).outcome, "released");
  t.strictSame([shown(1), await codeOf(finish(original.renew()))], [[READY], "claim-lost"]);
});

t.test("it can keep the Claim alive, and hears when it is lost", async (t) => {
  const { claim, clock, worker, repo, shown } = await shared();
  claim.keepAlive();
  await clock.advance(5 * HOUR);
  t.strictSame([(await worker().next()).claim, shown(1), claim.signal.aborted], [null, HELD, false]);
  repo.close(1);
  await clock.advance(HOUR);
  t.equal(claim.signal.reason?.code, "claim-lost");
});

t.test("keeping it alive begins in time, however little of the lease is left", async (t) => {
  const { worker, clock, states } = setup();
  const { id } = (await worker().next()).claim;
  await clock.advance(1.9 * HOUR);
  const claim = await worker().claim(id);
  claim.keepAlive();
  await clock.advance(0.2 * HOUR);
  t.strictSame([await states(), claim.signal.aborted], [{ 1: "held" }, false]);
});

t.test("an id that holds nothing is refused", async (t) => {
  const { worker, original } = await shared();
  t.equal(await codeOf(worker().claim("1-zzzzzz")), "claim-lost");
  t.equal(await codeOf(worker().claim("not an id")), "invalid-input");
  await worker().release(original.id);
  t.equal(await codeOf(worker().claim(original.id)), "claim-lost");
});

import t from "tap";
import { HOUR, mortal, numbers, READY, REPO, reasons } from "../../support/world.js";
import { codeOf, HELD, setup } from "./setup.js";

const RENAMED = { repo: "acme/store" };

/** One Ticket is claimed, and then its repository is renamed. */
async function renamed() {
  const world = setup();
  const holder = world.worker();
  const { claim } = await holder.next();
  world.github.renameRepo(REPO, RENAMED.repo);
  return { ...world, holder, claim };
}

t.test("under the new name, a held Ticket is still held", async (t) => {
  const { worker, states, claim, shown } = await renamed();
  t.strictSame(await states(RENAMED), { 1: "held" });
  t.strictSame(reasons(await worker(RENAMED).frontier([1])), { 1: "claimed" });
  t.equal(await codeOf(worker(RENAMED).renew(claim.id)), "no error");
  t.equal(await codeOf(worker(RENAMED).release(claim.id)), "no error");
  t.strictSame(shown(1), [READY]);
});

t.test("under the new name, a lapsed one is Stranded and is resumed", async (t) => {
  const { worker, states, clock, shown } = await renamed();
  await clock.advance(3 * HOUR);
  t.strictSame(await states(RENAMED), { 1: "stranded" });
  t.strictSame(numbers((await worker(RENAMED).frontier()).frontier), [1]);
  t.equal((await worker(RENAMED).next()).ticket?.number, 1);
  t.strictSame([shown(1), await states(RENAMED)], [HELD, { 1: "held" }]);
});

t.test("under the new name, its slot still counts", async (t) => {
  const { worker, claim } = await renamed();
  t.strictSame((await worker(RENAMED).gate()).slots, [claim.id]);
});

const CALLS = {
  sweep: (fleet) => fleet.sweep(),
  next: (fleet) => fleet.next(),
  frontier: (fleet) => fleet.frontier(),
  status: (fleet) => fleet.status(),
  renew: (fleet, id) => fleet.renew(id),
  release: (fleet, id) => fleet.release(id),
};

for (const [name, call] of Object.entries(CALLS)) {
  t.test(`under the old name, ${name} fails and withdraws nothing`, async (t) => {
    const { worker, holder, claim, states, shown } = await renamed();
    t.equal(await codeOf(call(worker(), claim.id)), "no-repository", "in a new process");
    t.equal(await codeOf(call(holder, claim.id)), "no-repository", "in one that knew the old name");
    t.strictSame([shown(1), await states(RENAMED)], [HELD, { 1: "held" }]);
  });
}

t.test("a Hand-off that was cut short after its comment is finished under the new name", async (t) => {
  const world = setup();
  const { claim } = await world.worker().next();
  const { died, ...doomed } = mortal(world, "after", ({ url, write }) => write && url.endsWith("/comments"));
  await world.run(Promise.race([died, world.fleet(doomed).handOff(claim.id, { reason: "Help" })]));
  world.github.renameRepo(REPO, RENAMED.repo);
  await world.clock.advance(HOUR);
  await world.worker(RENAMED).sweep();
  t.strictSame([world.shown(1), world.repo.issue(1).comments.length], [["ready-for-human"], 1]);
});

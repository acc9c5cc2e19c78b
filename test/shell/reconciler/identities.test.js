import t from "tap";
import { HOUR, mortal, numbers } from "../../support/world.js";
import { codeOf, outcomes, setup } from "./setup.js";

/** A world in which `fleet` and, with the options `other`, `maintainer` work from one board. */
function twoIdentities(n) {
  const world = setup(n);
  return { ...world, other: { token: world.github.addToken("maintainer") } };
}

t.test("two identities share one cap", async (t) => {
  const { worker, other, queue } = twoIdentities(12);
  for (const fleet of [worker(), worker(other)]) {
    for (let { claim } = await fleet.next(); claim; { claim } = await fleet.next())
      await fleet.pr.open({ claim: claim.id, title: "Work" });
  }
  t.equal(queue().length, 5);
  t.hasStrict(await worker(other).gate(), { open: false, queue: 5, reserved: 0 });
  t.equal(await codeOf(worker(other).pr.open({ head: "more", title: "More" })), "gate-closed");
});

t.test("two Runs at once share it too", async (t) => {
  const { fleet, finish, other, open, queue } = twoIdentities(12);
  const runs = [{}, other].map((as) => fleet(as).run({ jobs: 2, work: (job) => open(job, { as }) }));
  await finish(Promise.all(runs));
  t.equal(queue().length, 5);
});

t.test("the other identity's pull requests count only where they are a Claim's", async (t) => {
  const { worker, other, repo } = twoIdentities(1);
  const { claim } = await worker(other).next();
  const { number } = await worker(other).pr.open({ claim: claim.id, title: "Work" });
  repo.addPullRequest({ author: "maintainer" });
  t.strictSame(numbers((await worker().gate()).pullRequests), [number]);
});

t.test("one resumes the pull request that the other gave back", async (t) => {
  const { fleet, finish, other, open, clock, pulls } = twoIdentities(1);
  const failing = await finish(fleet().run({ work: (job) => open(job).then(() => 1) }));
  t.strictSame(outcomes(failing), { 1: "failed" });
  await clock.advance(HOUR);
  const report = await finish(fleet(other).run({ work: (job) => open(job, { as: other }), land: true }));
  t.strictSame([outcomes(report), pulls().map(({ state }) => state)], [{ 1: "merged" }, ["merged"]]);
});

t.test("one resumes the pull request that the other's crash left", async (t) => {
  const world = twoIdentities(1);
  const { fleet, finish, other, open, clock, pulls } = world;
  const { died, ...doomed } = mortal(world, "before", () => pulls().length > 0);
  fleet(doomed).run({ work: (job) => open(job).then(() => new Promise(() => {})) });
  await finish(died);
  await clock.advance(HOUR);
  const report = await finish(fleet(other).run({ work: (job) => open(job, { as: other }), land: true }));
  t.strictSame([outcomes(report), pulls().map(({ state }) => state)], [{ 1: "merged" }, ["merged"]]);
});

t.test("one does not take the place that the other's slot keeps", async (t) => {
  const { worker, other, repo } = twoIdentities(2);
  const gate = { cap: 2 };
  repo.addPullRequest({ author: "maintainer" });
  const { claim } = await worker({ ...other, gate }).next();
  t.equal((await worker({ gate }).next()).claim, null);
  t.hasStrict(await worker({ ...other, gate }).pr.open({ claim: claim.id, title: "Work" }), {
    created: true,
  });
});

t.test("a Claim's pull request counts for both even after a person has closed its Ticket", async (t) => {
  const { worker, other, repo } = twoIdentities(1);
  const { claim } = await worker(other).next();
  const { number } = await worker(other).pr.open({ claim: claim.id, title: "Work" });
  repo.close(1);
  for (const _ of ["withdraws", "forgets"]) await worker().sweep();
  t.strictSame(numbers((await worker().gate()).pullRequests), [number]);
});

t.test("one that finishes the other's Hand-off does not post its comment again", async (t) => {
  const world = twoIdentities(1);
  const { claim } = await world.worker().next();
  const { died, ...doomed } = mortal(world, "after", ({ url, write }) => write && url.endsWith("/comments"));
  await world.run(Promise.race([died, world.fleet(doomed).handOff(claim.id, { reason: "Help" })]));
  await world.clock.advance(HOUR);
  await world.worker(world.other).sweep();
  t.strictSame([world.shown(1), world.repo.issue(1).comments.length], [["ready-for-human"], 1]);
});

t.test("one that hands off the other's Ticket takes the other's name off it", async (t) => {
  const { worker, other, repo, clock, shown } = twoIdentities(1);
  const { claim } = await worker().next();
  const { number } = await worker().pr.open({ claim: claim.id, title: "Work" });
  repo.pullRequest(number).checks = "failure";
  await clock.advance(HOUR);
  await worker({ ...other, claims: { attempts: 1 } }).next();
  t.strictSame(shown(1), ["ready-for-human"]);
  t.strictSame(numbers((await worker().report()).needsYou), [1]);
});

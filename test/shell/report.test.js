import t from "tap";
import { matches } from "../support/match.js";
import { createWorld, HOUR, READY } from "../support/world.js";

const DAY = 24 * HOUR;

/** A world in which Ticket 1 is delivered in pull request 2. */
async function delivered(settings) {
  const world = createWorld();
  const worker = world.worker(settings);
  world.ticket();
  await world.clock.advance(HOUR);
  const { claim } = await worker.next();
  world.repo.push("fleetgate/1", { by: "fleet", files: { a: "ours" } });
  await worker.pr.open({ claim: claim.id, title: "Work" });
  await world.clock.advance(HOUR);
  const needs = async () => (await world.worker(settings).report()).needsYou;
  return { ...world, worker, needs, id: claim.id };
}

t.test("a review is awaited until a person merges, which shows before any sweep", async (t) => {
  const { repo, worker, needs } = await delivered();
  matches(t, await needs(), [{ kind: "review", number: 1, fix: /fleetgate land 1$/ }]);
  repo.merge(2);
  matches(t, await worker.report(), {
    needsYou: [],
    tickets: [{ outcome: "merged", pullRequest: 2, costUsd: null }],
  });
});

t.test("a Run that a broken agent stopped is told of, until work is delivered", async (t) => {
  const { repo, clock, ticket, worker } = createWorld();
  for (let i = 0; i < 4; i++) ticket();
  const needs = async () => (await worker().report()).needsYou;
  await worker().run({ numbers: [1], worktrees: false, work: async () => 1 });
  t.same(await needs(), [], "one failure is the Ticket's own");
  await worker().run({ worktrees: false, work: async () => 1 });
  matches(t, await needs(), [{ kind: "failures", number: 4, why: /status 1$/, fix: /Claim 4-/ }]);
  await clock.advance(HOUR);
  const { claim } = await worker().next();
  repo.push(claim.brief.match(/fleetgate\/\d+/)[0], { by: "fleet", files: { a: "ours" } });
  await worker().pr.open({ claim: claim.id, title: "Work" });
  matches(t, await needs(), [{ kind: "review" }]);
});

t.test("a Gate that a handed-off pull request closes is told of, until that is closed", async (t) => {
  const { repo, worker, needs, id, clock } = await delivered({ gate: { cap: 1 } });
  await worker.handOff(id, { reason: "It needs a key." });
  await clock.advance(20 * DAY);
  const handOff = { kind: "hand-off", number: 1, why: "It needs a key." };
  matches(t, await needs(), [
    handOff,
    { kind: "gate", number: 2, fix: "Merge or close #2, or give its Ticket back to the fleet." },
  ]);
  repo.close(2);
  matches(t, await needs(), [handOff]);
  repo.unlabel(1, "ready-for-human");
  repo.label(1, READY);
  matches(t, [await needs(), (await worker.status()).tickets], [[], []]);
});

t.test("a finished Spec is told of after the period too, until it is closed", async (t) => {
  const { repo, ticket, worker, clock } = createWorld();
  repo.addIssue({ title: "Refunds" });
  ticket({ parent: 1 });
  await clock.advance(HOUR);
  await worker().next();
  repo.close(2);
  await worker().sweep();
  await clock.advance(3 * DAY);
  matches(t, await worker().report(), { tickets: [], needsYou: [{ kind: "spec", number: 1 }] });
  matches(t, (await worker().report({ since: "4d" })).tickets, [{ number: 2, outcome: "withdrawn" }]);
  repo.close(1);
  t.strictSame((await worker().report()).needsYou, []);
});

t.test("a merged Ticket is not read whole, and still shows its title and its finished Spec", async (t) => {
  const { github, repo, ticket, worker, clock } = createWorld();
  repo.addIssue({ title: "Refunds" });
  ticket({ title: "Refund an order", parent: 1 });
  await clock.advance(HOUR);
  await worker().pr.open({ claim: (await worker().next()).claim.id, title: "Work" });
  repo.merge(3);
  await worker().sweep();
  await clock.advance(HOUR);
  github.requests.length = 0;
  matches(t, await worker().report(), {
    tickets: [{ title: "Refund an order", url: /issues\/2$/, outcome: "merged", pullRequest: 3 }],
    needsYou: [{ kind: "spec", number: 1 }],
  });
  const reads = github.requests.filter(({ body }) => body?.variables?.k0 === 2);
  matches(t, reads, [{ connections: 0 }]);
});

t.test("status and explain keep a failure after its cool-down, and status shows a pause", async (t) => {
  const { ticket, worker, clock } = createWorld();
  ticket();
  await clock.advance(HOUR);
  await worker().release((await worker().next()).claim.id, { failed: true, reason: "the tests hang" });
  await clock.advance(HOUR);
  await worker().pause({ reason: "a release" });
  const why = "the tests hang";
  const paused = { by: "fleet", reason: "a release" };
  matches(t, await worker().status(), { paused, tickets: [{ state: "failed", why }] });
  matches(t, await worker().report(), { paused, tickets: [{ outcome: "failed", why }] });
  matches(t, (await worker().explain(1)).failures, [{ why, host: /^[a-z]+-[a-z]+-[\da-f]{2}$/ }]);
});

t.test("a Ticket that a person took away and gave back goes on in its pull request", async (t) => {
  const { repo, worker, needs } = await delivered();
  repo.label(1, "needs-info");
  matches(t, (await worker.sweep()).swept, [{ outcome: "withdrawn" }]);
  repo.unlabel(1, "needs-info");
  repo.label(1, READY);
  t.same(await needs(), []);
  matches(t, (await worker.next()).brief, /Its pull request is #2/);
});

t.test("a ready Ticket that someone's open pull request keeps from the agents is told of", async (t) => {
  const { repo, ticket, worker } = createWorld();
  ticket();
  repo.addPullRequest({ body: "Closes #1", author: "maintainer" });
  matches(t, (await worker().report()).needsYou, [{ kind: "guard", number: 1, fix: "Merge or close #2." }]);
});

t.test("Rework that a Guard keeps from every agent is told of", async (t) => {
  const { repo, worker, needs } = await delivered();
  repo.openThread(2, "Why?");
  t.same(await needs(), []);
  repo.editBody(1, "Make it nice.");
  t.equal((await worker.next()).claim, null);
  matches(t, await needs(), [{ kind: "guard", number: 1, why: /^agents skip it/ }]);
});

t.test("a Claim that only continued a pull request does not deliver it by lapsing", async (t) => {
  const { repo, worker, clock } = await delivered();
  repo.openThread(2, "Why?");
  matches(t, await worker.next(), { rework: [{ kind: "review" }] });
  await clock.advance(3 * HOUR);
  await worker.sweep();
  matches(t, await worker.land(), { tickets: [] });
  matches(t, (await worker.next()).brief, /Its pull request is #2/);
});

t.test("a stranger's edit in the middle of a Release makes a Hand-off that is told of", async (t) => {
  const { repo, github, ticket, worker, clock } = createWorld();
  ticket({ author: "stranger" });
  const { claim } = await worker().next();
  await clock.advance(60_000);
  function editAtTheSwap(_, proceed) {
    repo.editBody(1, "- [ ] something else\n", "stranger");
    return proceed();
  }
  github.inject({ when: ({ lease }) => lease, fault: editAtTheSwap });
  matches(t, await worker().release(claim.id), { outcome: "handed-off" });
  matches(t, (await worker().report()).needsYou, [{ kind: "hand-off", number: 1, why: /not trusted/ }]);
});

import t from "tap";
import { matches, rejects } from "../../support/match.js";
import { HOUR, times } from "../../support/world.js";
import { delivered, HELD, MINUTE, outcomes, SECOND, setup } from "./setup.js";

const MERGE = /pulls\/\d+\/merge/;

t.test("checks that turn green after 45 minutes land under a later Run", async (t) => {
  const world = setup(1, { ciMs: 45 * MINUTE });
  matches(t, (await world.night()).tickets, [{ outcome: "delivered", detail: /^not landed/ }]);
  await world.clock.advance(HOUR);
  await world.night({ land: false });
  t.strictSame(world.merged(), [], "but not under one that does not land");
  t.strictSame(outcomes(await world.night()), { 1: "merged" });
  t.strictSame([world.starts, world.shown(1), world.repo.issue(1).state], [[1], ["@fleet"], "closed"]);
});

t.test("an approval next morning lands under a Run that is watching", async (t) => {
  const world = setup(1, { rules: { approvals: 1 } });
  matches(t, (await world.night()).tickets, [{ detail: /approving review/ }]);
  await world.clock.advance(8 * HOUR);
  const stop = new AbortController();
  const watching = world.night({ watch: true }, { signal: stop.signal });
  world.clock.sleep(HOUR).then(() => world.repo.review(2, "approved"));
  world.clock.sleep(HOUR + 6 * MINUTE).then(() => stop.abort());
  t.strictSame(outcomes(await watching), { 1: "merged" });
  t.equal(world.sent(MERGE).length, 1);
});

t.test("land merges what next delivered, and says what the rest wait for", async (t) => {
  const world = setup(3);
  await world.take();
  await world.afterCi();
  await world.take();
  const fleet = world.worker();
  const writes = world.writes().length;
  matches(t, (await fleet.land([1], { dryRun: true })).tickets, [{ number: 1, outcome: "merged" }]);
  t.equal(world.writes().length, writes, "a dry run writes nothing");

  matches(t, (await fleet.land([1, 2, 3])).tickets, [
    { number: 1, outcome: "merged" },
    { number: 2, outcome: "delivered", why: /checks/ },
    { number: 3, outcome: "not-delivered" },
  ]);
  t.strictSame([world.merged(), world.repo.issue(1).state, world.shown(2)], [[1], "closed", HELD]);
});

t.test("a pull request that is aimed at another branch is not merged, and unblocks nothing", async (t) => {
  const world = setup();
  world.ticket({ blockedBy: [1] });
  world.repo.push("release", { files: { "notes.txt": "1.0" } });
  const { tickets } = await world.night(world.agent((_, commit) => commit({ base: "release" })));
  matches(t, tickets, [{ outcome: "failed", detail: /release/ }]);
  t.strictSame([world.starts, world.merged(), world.repo.issue(1).state], [[1], [], "open"]);
});

t.test("nor is one that is aimed elsewhere after its delivery", async (t) => {
  const { land, repo } = await delivered();
  repo.push("release", { files: { "notes.txt": "1.0" } });
  repo.pullRequest(2).base = "release";
  matches(t, await land(), { outcome: "delivered", why: /aimed at release/ });
  t.equal(repo.pullRequest(2).state, "open");
});

t.test("with another base, a whole Run lands there", async (t) => {
  const world = setup();
  const { repo } = world;
  world.ticket({ blockedBy: [1] });
  repo.push("release", { files: { "notes.txt": "1.0" } });
  const main = repo.tipOf("main");
  t.strictSame(outcomes(await world.night({ base: "release" })), { 1: "merged", 2: "merged" });
  matches(t, world.pulls(), [{ base: "release" }, { base: "release" }]);
  t.strictSame([repo.tipOf("main"), repo.issue(2).state], [main, "closed"]);
});

t.test("a draft is marked ready, and a quick green check does not merge it before CI appears", async (t) => {
  const world = setup(1, { ci: null });
  const { clock, repo } = world;
  let greenAt = Infinity;
  repo.onReady = async () => {
    repo.setCheck(2, "title", "success");
    await clock.sleep(25 * SECOND);
    repo.setCheck(2, "test", "pending");
    await clock.sleep(3 * MINUTE);
    repo.setCheck(2, "test", "success");
    greenAt = clock.now();
  };
  await world.night(world.agent((_, commit) => commit({ draft: true })));
  t.strictSame(world.merged(), [1]);
  t.ok(world.sent(MERGE)[0].at >= greenAt);
});

t.test("land trusts no check until claims.settle has passed since the push", async (t) => {
  const world = setup(1, { ciMs: SECOND });
  await world.take();
  await world.clock.advance(5 * SECOND);
  matches(t, await world.land(), { outcome: "delivered", why: /may not have started/ });
  await world.clock.advance(30 * SECOND);
  matches(t, await world.land(), { outcome: "merged" });
});

t.test("a check in run.checks must appear and pass", async (t) => {
  const { land, repo } = await delivered();
  const config = { run: { checks: ["e2e"] } };
  matches(t, await land(config), { outcome: "delivered", why: /e2e/ });
  repo.setCheck(2, "e2e", "success");
  matches(t, await land(config), { outcome: "merged" });
});

t.test("run.checks finds a job of Actions for a token that cannot list checks", async (t) => {
  const { land, repo } = await delivered();
  repo.unreadable = ["contexts"];
  const config = { run: { checks: ["e2e"] } };
  matches(t, await land(config), { outcome: "delivered", why: /e2e, which this token may be unable to see/ });
  repo.setCheck(2, "e2e", "success");
  repo.setCheck(2, "scan", "pending", { app: "scanner" });
  matches(t, await land(config), { outcome: "delivered" }, "a check that it cannot see still counts");
  repo.setCheck(2, "scan", "success", { app: "scanner" });
  matches(t, await land(config), { outcome: "merged" });
});

t.test("a base that does not exist is refused before anything is claimed", async (t) => {
  const world = setup();
  await rejects(t, world.night({ base: "relaese" }), { code: "invalid-input", message: /no branch relaese/ });
  t.strictSame(world.writes(), []);
});

t.test("a merge with no check and no verify says so", async (t) => {
  const detailOf = async (seed, options) => (await setup(1, seed).night(options)).tickets[0].detail;
  t.equal(await detailOf({ ci: null }), "merged with no check and no verify");
  t.equal(await detailOf({ ci: null }, { verify: async () => ({ met: [1] }) }), undefined);
  t.equal(await detailOf({}), undefined);
});

t.test("a cancelled duplicate is no failure", async (t) => {
  const { land, repo, reworks } = await delivered({ ci: () => "cancelled" });
  repo.setCheck(2, "test", "success", { duplicate: true });
  t.strictSame(await reworks(), {});
  matches(t, await land(), { outcome: "merged" });
});

for (const [what, other, unreadable] of [
  ["another event", { event: "push" }, []],
  ["another workflow", { workflow: "Docs" }, []],
  ["another workflow, for a token without Actions: read", { workflow: "Docs" }, ["actions"]],
]) {
  t.test(`a failure is not hidden by a later success for ${what}`, async (t) => {
    const { repo, reworks } = await delivered({ ci: () => "failure" });
    repo.unreadable = unreadable;
    repo.setCheck(2, "test", "success", other);
    t.strictSame(await reworks(), { 1: ["checks"] });
  });
}

for (const [hosts, jobs] of [
  [1, 4],
  [2, 2],
]) {
  t.test(`where branches must be up to date, ${hosts} × ${jobs} Jobs land six Tickets in turn`, async (t) => {
    const world = setup(6, { rules: { upToDate: true, checks: ["test"] } });
    const run = () => world.fleet().run({ ...world.agent(), land: true, jobs });
    const reports = await world.finish(Promise.all(times(hosts, run)));
    t.strictSame(world.merged(), [1, 2, 3, 4, 5, 6]);
    t.strictSame([world.starts.length, world.sent(MERGE).length], [6, 6]);
    t.ok(world.sent(/update-branch/).length <= 5, "no branch is updated twice");
    t.ok(reports.every(({ stopped, tickets }) => !stopped && tickets.every(({ attempt }) => attempt === 1)));
  });
}

t.test("land updates a branch that is behind, and merges it on a later call", async (t) => {
  const world = await delivered({ rules: { upToDate: true, checks: ["test"] } });
  world.repo.push("main", { files: { "other.txt": "other" } });
  matches(t, await world.land(), { outcome: "delivered", why: /being updated/ });
  await world.clock.advance(8 * HOUR);
  matches(t, await world.land(), { outcome: "merged" });
  t.strictSame(world.checked, [1, 1]);
});

t.test("nothing is merged over a request for changes, even once it is answered", async (t) => {
  const world = await delivered();
  world.repo.review(2, "changes_requested", { body: "No." });
  matches(t, await world.land(), { outcome: "delivered", why: /Rework/ });
  matches(t, (await world.night()).tickets, [{ detail: /maintainer requested changes/ }]);
  world.repo.review(2, "approved");
  t.strictSame(outcomes(await world.night()), { 1: "merged" });
});

t.test("nothing is merged when verify found no criterion met", async (t) => {
  const world = setup();
  const { tickets } = await world.night({ verify: async () => ({ unverifiable: [1] }) });
  matches(t, tickets, [{ outcome: "delivered", detail: /no criterion met/ }]);
  matches(t, await world.land(), { outcome: "delivered", why: /no criterion met/ });
});

t.test("a refused merge is reported in GitHub's words, and sent again only after a change", async (t) => {
  const world = setup(2);
  const { github, repo } = world;
  let refuses = true;
  const isFirst = ({ path }) => path?.endsWith(`/pulls/${world.pullOf(1)?.number}/merge`);
  const refusal = () => Response.json({ message: "Merges are frozen on Fridays." }, { status: 405 });
  github.inject({ when: isFirst, times: Infinity, fault: (_, proceed) => (refuses ? refusal() : proceed()) });
  const tries = () => github.requests.filter(isFirst).length;

  const { tickets, stopped } = await world.night();
  matches(t, tickets, [{ outcome: "delivered", detail: /frozen on Fridays/ }, { outcome: "merged" }]);
  t.equal(stopped, undefined);
  await world.night();
  const before = tries();
  t.ok(before <= 2, "once, and once more as the base has moved");
  await world.night();
  matches(t, await world.land(), { why: /frozen on Fridays/ });
  t.equal(tries(), before);

  refuses = false;
  repo.push("main", { files: { "thaw.txt": "Monday" } });
  t.strictSame(outcomes(await world.night()), { 1: "merged" });
});

import t from "tap";
import { matches, rejects } from "../support/match.js";
import { createWorld, HOUR, numbers, READY, reasons, storedValue } from "../support/world.js";

const FORK = "ada/shop";
const UPSTREAM = "acme/lib";
const DAY = 24 * HOUR;

/** Ada may only read an upstream that has one of the fleet's labels, and one Ticket. */
function setup({ fork: name = FORK, config, store = `github:${name}` } = {}) {
  const world = createWorld();
  const { github } = world;
  const { token } = github.addUser("ada");
  const repo = github.addRepo(UPSTREAM, { labels: [READY] });
  github.addFork(repo, "eve/shop");
  const fork = name && github.addFork(repo, name, { collaborators: { ada: "write" } });
  const ticket = (seed) => repo.addIssue({ body: "- [ ] it works\n", labels: [READY], ...seed });
  const options = { repo: UPSTREAM, token, store, ...config };
  const worker = () => world.worker(options);
  const fleet = worker();
  ticket();

  async function deliver(opening) {
    const { claim, branch } = await fleet.next();
    fork.push(branch, { by: "ada", files: { a: "ours" } });
    const { number } = await fleet.pr.open({ claim: claim.id, title: "Work", ...opening });
    await world.run(world.clock.sleep(HOUR));
    return repo.pullRequest(number);
  }
  return {
    ...world,
    repo,
    fork,
    fleet,
    worker,
    waiter: () => world.fleet(options),
    ticket,
    deliver,
    wait: (ms) => world.run(world.clock.sleep(ms)),
    entries: () => JSON.parse(storedValue(fork, "board")).state.entries,
    sent: () => github.requests.filter(({ write }) => write).map(({ method, path }) => `${method} ${path}`),
  };
}
const OPENING = `POST /repos/${UPSTREAM}/pulls`;

t.test("the lease alone keeps a second worker off, and a Release writes nothing", async (t) => {
  const { fleet, worker, sent } = setup();
  const { claim, brief } = await fleet.next();
  matches(t, brief, /to the fork ada\/shop\..*--head ada:fleetgate\/1 .*Mention it in your pull request/s);
  t.same(reasons(await worker().next()), { 1: "claimed" });
  matches(t, await worker().status(), { tickets: [{ number: 1, state: "held" }] });
  t.equal((await fleet.renew(claim.id)).outcome, "renewed");
  t.equal((await fleet.release(claim.id)).outcome, "released");
  t.same(numbers((await worker().frontier()).frontier), [1]);
  t.same(sent(), []);
});

t.test("a lapsed Claim is Stranded, and is taken over", async (t) => {
  const { fleet, worker, wait } = setup();
  await fleet.next({ ttl: "5m" });
  await wait(HOUR);
  matches(t, await fleet.frontier(), { frontier: [{ number: 1, stranded: true }] });
  matches(t, await worker().next(), { ticket: { number: 1 } });
});

t.test("failures rest, and the last is a Hand-off that holds until it is given back", async (t) => {
  const { fleet, wait, ticket, sent } = setup({ config: { claims: { attempts: 2 } } });
  const fail = async () => fleet.release((await fleet.next()).claim.id, { failed: true, reason: "no luck" });
  await fail();
  t.same(reasons(await fleet.frontier()), { 1: "cooling-down" });
  await wait(HOUR);
  t.equal((await fail()).outcome, "handed-off");

  // Another Ticket's moves are what prune the board and its history.
  await wait(400 * DAY);
  ticket();
  await fleet.release((await fleet.next()).claim.id);
  const why = "Attempt 2 of 2 failed: no luck";
  t.same(reasons(await fleet.frontier()), { 1: "handed-off" });
  matches(t, await fleet.explain(1), { takeable: false, handedOff: why });
  matches(t, await fleet.status(), { tickets: [{ number: 1, state: "handed-off", why }] });
  matches(t, await fleet.report(), {
    needsYou: [{ number: 1, kind: "hand-off", why, fix: /fleetgate release --force 1/ }],
    tickets: [{ outcome: "handed-off", why }, {}],
  });

  await fleet.release(1, { force: true, dryRun: true });
  t.same(reasons(await fleet.frontier()), { 1: "handed-off" });
  t.equal((await fleet.release(1, { force: true })).outcome, "released");
  t.same((await fleet.report()).needsYou, []);
  t.same(numbers((await fleet.frontier()).frontier), [1, 2]);
  t.same(sent(), []);
});

t.test("a question and its answer reach the next brief", async (t) => {
  const { fleet } = setup();
  await fleet.handOff((await fleet.next()).claim.id, { reason: "Which tax?" });
  matches(t, await fleet.report(), { needsYou: [{ kind: "question", fix: /--force 1 --reason/ }] });
  await fleet.release(1, { force: true, reason: "VAT" });
  matches(t, (await fleet.next()).brief, /Which tax\?\n.*answer.*\nVAT\n/s);
});

t.test("what a maintainer does to the issue", async (t) => {
  const acts = {
    closed: (repo) => repo.close(1),
    relabelled: (repo) => repo.unlabel(1, READY),
    reassigned: (repo) => repo.assign(1, "eve"),
  };
  for (const [how, act] of Object.entries(acts)) {
    const { fleet, repo, entries, sent } = setup();
    const { claim } = await fleet.next();
    act(repo);
    await rejects(t, fleet.renew(claim.id), { code: "claim-lost", message: new RegExp(how) });
    t.same((await fleet.sweep()).swept, [{ number: 1, outcome: "withdrawn" }]);
    t.same([entries(), sent(), (await fleet.next()).claim], [[], [], null]);
  }
});

t.test("a maintainer who assigns and marks it for the fleet takes nothing away", async (t) => {
  for (const marks of [false, true]) {
    const { fleet, repo, deliver } = setup();
    const pull = await deliver();
    repo.assign(1, "ada");
    if (marks) {
      repo.unlabel(1, READY);
      repo.label(1, "in-progress");
    }
    t.same((await fleet.sweep()).swept, []);
    repo.review(pull.number, "changes_requested");
    matches(t, await fleet.next(), { rework: [{ kind: "review" }], branch: "fleetgate/1" });
  }
});

t.test("an issue that others have marked is not the fleet's to release", async (t) => {
  const { fleet, ticket } = setup();
  ticket({ labels: ["in-progress"] });
  await rejects(t, fleet.release(2, { force: true }), /is not claimed/);
  matches(t, await fleet.next(), { ticket: { number: 1 } });
});

t.test("a waiter takes a Ticket as soon as it is given back", async (t) => {
  const { fleet, clock, run, waiter } = setup();
  await fleet.handOff((await fleet.next()).claim.id, { reason: "Stuck" });
  const waiting = waiter().next({ wait: true });
  await run(clock.sleep(30_000));
  await fleet.release(1, { force: true });
  const givenAt = clock.now();
  matches(t, await run(waiting), { ticket: { number: 1 } });
  t.ok(clock.now() - givenAt < 60_000, `after ${clock.now() - givenAt} ms`);
});

t.test("work stays in its fork once the fleet may push upstream", async (t) => {
  const { repo, fork, deliver, worker } = setup();
  const { number } = await deliver();
  for (const user of fork.collaborators.keys()) repo.collaborators.set(user, "write");
  for (const label of ["in-progress", "ready-for-human"]) repo.createLabel(label);
  repo.review(number, "changes_requested");
  matches(t, await worker().next(), { rework: [{ kind: "review" }], brief: /to the fork ada\/shop/ });
});

t.test("a delivery waits for the maintainers, whose merge frees it", async (t) => {
  const { fleet, repo, deliver, entries, sent } = setup();
  const pull = await deliver({ head: "fleetgate/1" });
  t.equal(pull.head, "ada:fleetgate/1");
  t.same(reasons(await fleet.next()), { 1: "claimed" });
  matches(t, await fleet.land(), {
    tickets: [{ outcome: "delivered", why: /only its maintainers can merge/ }],
  });
  matches(t, await fleet.report(), { needsYou: [{ kind: "review", fix: /^Wait for the maintainers/ }] });
  await rejects(t, fleet.run({ land: true, worktrees: false, work() {} }), { fix: "Leave out --land." });
  repo.merge(pull.number);
  t.same((await fleet.sweep()).swept, [{ number: 1, outcome: "merged" }]);
  t.same([entries(), sent()], [[], [OPENING]]);
});

t.test("work that was merged or turned down is not done again while its issue looks ready", async (t) => {
  for (const merged of [true, false]) {
    const { fleet, repo, deliver, entries } = setup();
    const { number } = await deliver();
    if (merged) {
      repo.merge(number);
      repo.reopen(1);
    } else repo.close(number);
    t.same(reasons(await fleet.next()), { 1: "handed-off" });
    matches(t, await fleet.report(), { needsYou: [{ why: merged ? /was merged/ : /closed without/ }] });
    repo.close(1);
    t.same((await fleet.report()).needsYou, []);
    await fleet.next();
    t.same(entries(), []);
  }
});

t.test("a stranger's branch of the same name is not the Claim's", async (t) => {
  const { fleet, repo, deliver } = setup();
  const theirs = { head: "eve:fleetgate/1", author: "eve", headSha: "e".repeat(40) };
  repo.addPullRequest({ ...theirs, body: "Closes #1", state: "closed" });
  repo.addPullRequest(theirs);
  matches(t, await deliver(), { number: 4, head: "ada:fleetgate/1" });
  repo.close(3);
  matches(t, await fleet.status(), { tickets: [{ state: "in-review", pullRequest: 4 }] });
});

t.test("the fleet's person can add criteria, and ask for another round", async (t) => {
  const { fleet, repo, deliver } = setup();
  repo.editBody(1, "No criteria");
  repo.comment(1, "- [ ] it works", "ada");
  await deliver();
  await fleet.release(1, { force: true });
  matches(t, await fleet.next(), { branch: "fleetgate/1", brief: /Its pull request is #2/ });
});

t.test("a Run stops its agent when a maintainer takes the label off", async (t) => {
  const { fleet, repo, clock, entries } = setup();
  async function work({ signal }) {
    repo.unlabel(1, READY);
    await clock.sleep(HOUR / 2, signal);
    t.fail("it was left to work");
  }
  matches(t, await fleet.run({ worktrees: false, work }), { tickets: [{ outcome: "lost" }] });
  t.same(entries(), []);
});

t.test("the Gate caps the pull requests upstream", async (t) => {
  const { fleet, ticket, deliver } = setup({ config: { gate: { cap: 1 } } });
  ticket();
  await deliver();
  matches(t, await fleet.next(), { claim: null, gate: { open: false } });
});

t.test("an organization's fork, and a store on the host, work too", async (t) => {
  const { deliver } = setup({ fork: "team/lib", store: "file" });
  t.equal((await deliver()).head, "team:fleetgate/1");
});

t.test("no warning, Notes issue, dashboard or label is made upstream", async (t) => {
  const { fleet, ticket, sent, events } = setup({ config: { dashboard: true } });
  ticket({ body: "No criteria" });
  matches(t, await fleet.next(), { ticket: { number: 1 } });
  for (const dryRun of [true, false])
    matches(t, await fleet.guard([], { dryRun }), { skipped: [{ reason: "no-criteria", warned: false }] });
  await rejects(t, fleet.note("A typo"), { code: "no-permission", fix: /in your pull request/ });
  await rejects(t, fleet.init(), { fix: /needs no "init"/ });
  t.ok(events.some(({ message }) => /dashboard.*opens no issue of its own there/.test(message)));
  t.same(sent(), []);
});

t.test("each error leads to the working set-up, and the doctor says the same", async (t) => {
  const cases = [
    [{ store: "github" }, /fork, set "store" to "github:ada\/shop"/],
    [{ store: "github", fork: null }, /"gh repo fork acme\/lib .*, and set "store" to "github:ada\/lib"/],
    [{ store: "file", fork: null }, /"gh repo fork acme\/lib --clone=false"\. Or/],
    [{ config: { labels: { [READY]: "go" } } }, /"ready-for-agent": "help wanted"/],
  ];
  for (const [options, fix] of cases) {
    const { fleet } = setup(options);
    await rejects(t, fleet.next(), { fix });
    matches(
      t,
      (await fleet.doctor()).checks.filter(({ ok }) => !ok).map((check) => check.fix),
      [fix],
    );
  }
  await rejects(t, setup().fleet.next({ repo: FORK }), { fix: /^It is a fork.*--repo/ });
  const { checks } = await setup().fleet.doctor();
  t.same(
    checks.filter(({ ok }) => !ok),
    [],
  );
  matches(t, checks.find(({ name }) => name === "contents").found, /may push to ada\/shop/);
});

t.test("a repository that the fleet may push to costs no request to tell", async (t) => {
  const { github, worker, ticket, shown } = createWorld();
  ticket();
  ticket({ body: "No criteria" });
  matches(t, await worker({ store: "file" }).guard(), { skipped: [{ warned: true }] });
  t.same(
    github.requests.filter(({ operation }) => operation === "Repository"),
    [],
  );
  await worker({ store: "file" }).next();
  t.same(shown(1), ["in-progress", "@fleet"]);
  t.same(
    github.requests.filter(({ operation }) => operation === "Forks"),
    [],
  );
});

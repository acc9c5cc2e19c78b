import t from "tap";
import { rejects } from "../support/match.js";
import { createWorld, HOUR, numbers, READY, REPO } from "../support/world.js";

const API = "acme/api";
const ticket = { title: "Elsewhere", body: "- [ ] it works\n", labels: [READY] };
const comment = { op: "comment", issue: 1, body: "Hello" };

t.test("one fleet works on whichever repository a call names", async (t) => {
  const world = createWorld();
  const api = world.github.addRepo(API);
  world.ticket();
  api.addIssue(ticket);
  api.addIssue(ticket);
  const fleet = world.worker();
  t.same(numbers((await fleet.frontier(undefined, { repo: API })).frontier), [1, 2]);
  const { claim } = await fleet.next({ repo: API });
  t.same([api.issue(1).labels, world.shown(1)], [["in-progress"], [READY]]);
  t.same(numbers((await fleet.frontier()).frontier), [1], "the same number here is another Ticket");
  await fleet.release(claim.id, { repo: API });
  t.same(api.issue(1).labels, [READY]);
  t.equal((await fleet.settings({ repo: API })).repo, API);
  await rejects(t, fleet.gate({ repo: "no slash" }), { code: "invalid-input" });
});

t.test("an App needs no repository but that of the call", async (t) => {
  const { github, worker, sharedHost } = createWorld();
  const app = github.addApp("fleet-app");
  github.addRepo(API, { collaborators: { [app.login]: "write" } }).addIssue(ticket);
  const env = { ...sharedHost().env, FLEETGATE_APP_ID: String(app.id), FLEETGATE_APP_KEY: app.privateKey };
  const fleet = worker({ repo: undefined, token: undefined, env });
  t.same(numbers((await fleet.frontier(undefined, { repo: API })).frontier), [1]);
});

t.test("both listeners hear a call's events, with their time and repository", async (t) => {
  const { github, clock, worker, events, ...world } = createWorld();
  github.addRepo(API).addIssue(ticket);
  world.ticket();
  const fleet = worker();
  const heard = [];
  const start = clock.now();
  const actions = [comment, { ...comment, repo: REPO }];
  await fleet.write({ actions }, { repo: API, onEvent: (event) => heard.push(event) });
  t.same(
    heard.map(({ type, repo, at }) => [type, repo, at - start]),
    [
      ["stroke", API, 0],
      ["action", API, 0],
      ["wait", API, 0],
      ["action", REPO, 3000],
    ],
  );
  t.same(events, heard);
  await fleet.write({ actions: [comment] });
  t.equal(heard.length, 4, "but not those of another call");
});

t.test("a call's signal ends that call alone, and the fleet's ends every call", async (t) => {
  const { clock, run, ...world } = createWorld();
  const [own, fleets] = [new AbortController(), new AbortController()];
  const fleet = world.fleet({ signal: fleets.signal });
  await run(fleet.pace.stop(HOUR / 6));
  const start = clock.now();
  const endOf = (call) =>
    call.then(
      () => "done",
      (reason) => [reason, clock.now() - start],
    );
  const ends = Promise.all([
    endOf(fleet.explain(1, { signal: own.signal })),
    endOf(fleet.explain(1, { signal: new AbortController().signal })),
  ]);
  clock.sleep(1000).then(() => own.abort("own"));
  clock.sleep(2000).then(() => fleets.abort("fleet's"));
  t.same(await run(ends), [
    ["own", 1000],
    ["fleet's", 2000],
  ]);
});

t.test("a wrapped command's output stops the fleet only if it tells of a rate limit", async (t) => {
  const { pace } = createWorld().worker();
  t.equal(await pace.stopIfLimited("no such label"), false);
  t.equal((await pace.status()).stoppedUntil, null);
  t.equal(await pace.stopIfLimited("You have exceeded a secondary rate limit"), true);
  t.not((await pace.status()).stoppedUntil, null);
});

t.test("a Run takes either a function or a command", async (t) => {
  const fleet = createWorld().worker();
  for (const options of [{}, { command: "sh -c true" }, { command: [] }, { command: ["sh"], work() {} }])
    await rejects(t, fleet.run(options), { code: "invalid-input" });
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { relayRunner } from "../../../lib/sandbox/mod.ts";
import { matches, rejects } from "../../support/match.js";
import { PINNED } from "../../support/relay.js";
import { createWorld, HOUR, scratch, times } from "../../support/world.js";

const CAP = 5;
const open = (head, more) => ({ op: "pr_create", title: head, head, ...more });
const opens = (count, more) => times(count, (i) => open(`topic-${i}`, more));
const statuses = ({ results }) => results.map(({ status }) => status);
const created = ({ github }) =>
  github.requests.filter(({ method, path }) => method === "POST" && path.endsWith("/pulls")).length;

async function setUp() {
  const world = createWorld();
  const { github, repo, clock } = world;
  const cwd = scratch();
  const [{ path }] = (await world.fleet({ cwd }).relay.install({ package: PINNED })).files;
  repo.installWorkflow(
    path,
    readFileSync(join(cwd, path), "utf8"),
    relayRunner({ fetch: github.fetch, clock }),
    {
      secrets: { FLEETGATE_TOKEN: github.token },
    },
  );
  return { ...world, fleet: world.worker() };
}

for (const relay of [false, true]) {
  const how = relay ? "through the Relay" : "directly";

  t.test(`a closed Gate stops a Stroke sent ${how}, which goes on once there is room`, async (t) => {
    const world = await setUp();
    const { fleet } = world;
    const { results } = await fleet.write({ actions: opens(CAP - 1) });
    const stroke = {
      requestId: "r",
      actions: [open("fits"), open("waits"), { op: "issue_create", title: "Last" }],
    };

    const error = await fleet.write(stroke, { relay }).catch((error) => error);
    t.equal(error.code, "gate-closed");
    t.same(statuses(error.details), ["done", "not-run", "not-run"]);
    t.equal(created(world), CAP);

    world.repo.merge(results[0].number);
    await world.run(world.clock.sleep(HOUR));
    t.same(statuses(await fleet.write(stroke, { relay })), ["already-done", "done", "done"]);
    t.equal((await fleet.gate()).open, false);
    t.same(statuses(await world.worker().write(stroke, { relay })), Array(3).fill("already-done"));
    t.equal(created(world), CAP + 1);
  });

  t.test(`a Stroke sent ${how} uses its Claim's slot, once`, async (t) => {
    const world = await setUp();
    const { fleet } = world;
    world.ticket();
    await fleet.write({ actions: opens(CAP - 1) });
    const { claim } = await fleet.next();
    await rejects(t, fleet.write({ actions: [open("other")] }, { relay }), { code: "gate-closed" });

    const error = await fleet
      .write({ actions: [open("mine"), open("second")] }, { relay, claim: claim.id })
      .catch((error) => error);
    t.equal(error.code, "gate-closed");
    t.same(statuses(error.details), ["done", "not-run"]);
    const pr = error.details.results[0].number;
    world.repo.merge(pr);
    matches(t, (await fleet.sweep()).swept, [{ outcome: "merged" }]);
  });
}

t.test("each pr_create meets the Gate of its own repository", async (t) => {
  const world = await setUp();
  world.github.addRepo("acme/docs");
  await world.fleet.write({ actions: opens(CAP, { repo: "acme/docs" }) });
  const error = await world.fleet
    .write({ actions: [open("here"), open("there", { repo: "acme/docs" })] })
    .catch((error) => error);
  t.equal(error.code, "gate-closed");
  t.same(statuses(error.details), ["done", "not-run"]);
});

t.test("two senders of one Stroke share the last place", async (t) => {
  const world = createWorld();
  await world.worker().write({ actions: opens(CAP - 1) });
  const host = world.sharedHost();
  const send = () => world.fleet(host).write({ requestId: "r", actions: [open("last")] });
  const reports = await world.run(Promise.all([send(), send()]));
  t.same(reports.flatMap(statuses).sort(), ["already-done", "done"]);
  t.equal(created(world), CAP);
});

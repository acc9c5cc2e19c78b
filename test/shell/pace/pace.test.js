import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import t from "tap";
import { RATE_LIMITS } from "../../../lib/sandbox/mod.ts";
import { createMemoryStore } from "../../../mod.ts";
import { matches, rejects } from "../../support/match.js";
import { earliest, violations } from "../../support/pace-rules.js";
import {
  createWorld as createPlainWorld,
  creates,
  gaps,
  isWrite,
  scratch,
  times,
} from "../../support/world.js";

/** A world whose `writes` leave out the pushes to the store. */
function createWorld() {
  const world = createPlainWorld();
  return { ...world, writes: () => world.github.requests.filter(isWrite) };
}

const label = { op: "labels_add", issue: 1, labels: ["a"] };

async function gapsOf(...actions) {
  const { ticket, fleet, run, writes } = createWorld();
  ticket();
  const { pacing } = await run(fleet().write({ actions: actions.flat() }));
  return { gaps: gaps(writes()), pacing };
}

t.test("a Stroke's gaps", async (t) => {
  t.has(await gapsOf(creates(5)), { gaps: [30_000, 30_000, 30_000, 30_000], pacing: { pacingMs: 120_000 } });
  t.same((await gapsOf(creates(4))).gaps, [3000, 3000, 3000]);
  t.same((await gapsOf(label, creates(5), label)).gaps, [...Array(5).fill(30_000), 3000]);
  const pull = { op: "pr_create", title: "x", head: "b", labels: ["a"] };
  t.same((await gapsOf(pull, creates(4))).gaps, Array(5).fill(30_000));
});

t.test("one announcement is on the ledger before the first write", async (t) => {
  const { github, fleet, run, events, sharedHost } = createWorld();
  const host = sharedHost();
  let seen;
  const fault = async (_, proceed) => {
    seen = (await fleet(host).pace.status()).batches;
    return proceed();
  };
  github.inject({ when: isWrite, fault });
  await run(fleet(host).write({ actions: creates(5) }));
  matches(t, seen, [{ remaining: 5 }]);
  t.equal(events.filter(({ type }) => type === "batch").length, 1);
  t.same((await fleet(host).pace.status()).batches, []);
});

t.test("splitting a batch gains nothing, under any token", async (t) => {
  const { github, fleet, run, writes, sharedHost } = createWorld();
  const host = sharedHost();
  for (const action of creates(6))
    await run(fleet({ ...host, token: github.addToken("fleet") }).write({ actions: [action] }));
  t.same(gaps(writes()), [3000, 3000, 3000, 111_000, 3000]);
});

t.test("another worker's label write passes inside a batch", async (t) => {
  const { ticket, fleet, run, clock, writes, sharedHost } = createWorld();
  ticket();
  const host = sharedHost();
  const other = clock.sleep(1000).then(() => fleet(host).write({ actions: [label] }));
  await run(Promise.all([fleet(host).write({ actions: creates(5) }), other]));
  t.same(gaps(writes()), [3000, 27_000, 30_000, 30_000, 30_000]);
});

t.test("announce paces the caller's next writes, and nobody else's", async (t) => {
  const { ticket, fleet, run, writes, sharedHost } = createWorld();
  ticket();
  const { env } = sharedHost();
  const as = (FLEETGATE_SENDER) => fleet({ env: { ...env, FLEETGATE_SENDER } });
  await as("me").pace.announce(3);
  for (const who of ["me", "me", "you", "me", "me"]) await run(as(who).write({ actions: [label] }));
  t.same(gaps(writes()), [30_000, 3000, 27_000, 3000]);
});

t.test("a wait past maxWait is refused with the time to come back", async (t) => {
  const { fleet, run, writes } = createWorld();
  await rejects(t, run(fleet({ pace: { hourly: 2 } }).write({ actions: creates(3) })), {
    exitCode: 10,
    fix: "Come back at 2030-01-01T01:00:00Z.",
    details: { rule: "hour", results: [{ status: "done" }, { status: "done" }, { status: "not-run" }] },
  });
  t.equal(writes().length, 2);
});

t.test("a dry run gives the timetable that the real one keeps", async (t) => {
  const { ticket, fleet, run, writes, clock } = createWorld();
  ticket();
  const worker = fleet();
  await run(worker.write({ actions: creates(2) }));
  const [stroke, start] = [{ actions: [...creates(5), label] }, clock.now()];
  const { timetable } = await worker.write(stroke, { dryRun: true });
  t.equal(writes().length, 2);
  await run(worker.write(stroke));
  t.same(
    writes()
      .slice(2)
      .map(({ at }) => at - start),
    timetable.map(({ waitMs }) => waitMs),
  );
});

for (const [name, { api, reply, namesTime }] of Object.entries(RATE_LIMITS)) {
  t.test(`${name} stops a second worker before it sends anything`, async (t) => {
    const { github, repo, fleet, run, clock, sharedHost } = createWorld();
    repo.addPullRequest({ draft: true });
    const host = sharedHost();
    const start = clock.now();
    github.inject({ when: isWrite, fault: reply(start, 300) });
    const first = fleet(host).write({ actions: [api === "rest" ? label : { op: "pr_ready", pr: 1 }] });
    await clock.advance(1);
    const before = github.requests.length;
    await run(Promise.all([first, fleet(host).frontier(), fleet(host).write({ actions: creates(1) })]));
    t.equal(github.requests.slice(before).find(({ git }) => !git).at - start, namesTime ? 300_000 : 60_000);
    matches(t, await first, { results: [{ status: "done" }] });
  });
}

t.test("a damaged, newer or unwritable ledger stops every write", async (t) => {
  const { fleet, run, writes, sharedHost } = createWorld();
  const host = sharedHost();
  await fleet(host).pace.announce(1);
  const folder = join(host.env.FLEETGATE_STATE_DIR, "pace/api.github.com/fleet");
  const newer = JSON.stringify({ format: "fleetgate-ledger", version: 2, writers: [], state: {} });
  for (const [text, fix] of [
    ["", /Delete it/],
    ["{}", /Delete it/],
    [newer.replace("2", "1"), /Delete it/],
    [newer, /Upgrade/],
  ]) {
    writeFileSync(join(folder, readdirSync(folder)[0]), text);
    await rejects(t, run(fleet(host).write({ actions: creates(1) })), {
      exitCode: 10,
      message: new RegExp(`^The ledger at ${folder} `),
      fix,
    });
  }
  const file = join(scratch(), "file");
  writeFileSync(file, "");
  const homeless = fleet({ env: { FLEETGATE_STATE_DIR: file } });
  await rejects(t, run(homeless.write({ actions: creates(1) })), {
    exitCode: 10,
    fix: /FLEETGATE_STATE_DIR/,
  });
  t.same(writes(), []);
  t.same((await homeless.frontier()).frontier, [], "reading needs no state folder");
});

t.test("no rule is ever broken, and no write waits when every rule would let it go", async (t) => {
  const senders = fc.array(
    fc.record({ start: fc.nat(200_000), kinds: fc.array(fc.boolean(), { minLength: 1, maxLength: 8 }) }),
    { minLength: 1, maxLength: 5 },
  );
  const settings = fc.record({
    gap: fc.constantFrom(500, 3000),
    batchGap: fc.constantFrom(4000, 30_000),
    batchThreshold: fc.integer({ min: 2, max: 5 }),
    hourly: fc.constantFrom(9, 400),
  });

  const holds = fc.asyncProperty(senders, settings, async (senders, rules) => {
    const { ticket, fleet, run, clock, writes } = createWorld();
    times(senders.length, () => ticket());
    const [zero, store] = [clock.now(), createMemoryStore(clock)];
    const pace = { ...rules, gap: `${rules.gap}ms`, batchGap: `${rules.batchGap}ms`, maxWait: "9h" };
    const send = async ({ start, kinds }, i) => {
      await clock.sleep(start);
      const actions = kinds.map((content) => ({
        ...(content ? { op: "comment", body: "x" } : label),
        issue: i + 1,
      }));
      await fleet({ store, pace, env: {} }).write({ actions });
    };
    await run(Promise.all(senders.map(send)));

    const log = writes().map((write) => ({
      ...write,
      sender: Number(/issues\/(\d+)/.exec(write.path)[1]) - 1,
    }));
    /** When a sender's next write could leave, after `before`. */
    const allowed = (before, { start, kinds }, i) => {
      const own = before.filter(({ sender }) => sender === i);
      if (own.length === kinds.length) return Infinity;
      const batched =
        kinds.filter(Boolean).length >= rules.batchThreshold &&
        own.length > 0 &&
        own.length <= kinds.lastIndexOf(true);
      return Math.max(
        zero + start,
        earliest(before, kinds[own.length], rules),
        batched ? own.at(-1).at + rules.batchGap : 0,
      );
    };
    const prompt = log.every(({ at, sender }, k) => {
      const all = senders.map((each, i) => allowed(log.slice(0, k), each, i));
      return at === all[sender] && at === Math.min(...all);
    });
    return (
      prompt &&
      violations(log, rules).length === 0 &&
      log.length === senders.flatMap(({ kinds }) => kinds).length
    );
  });
  await t.resolves(fc.assert(holds, { seed: 3, numRuns: 150 }));
});

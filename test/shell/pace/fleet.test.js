import t from "tap";
import { CLOCK_DOUBT_MS } from "../../../lib/core/pace/grants.ts";
import { RATE_LIMITS } from "../../../lib/sandbox/mod.ts";
import { matches, rejects } from "../../support/match.js";
import { DEFAULT_RULES, violations } from "../../support/pace-rules.js";
import { creates, createWorld, HOUR, isPush, isWrite, REPO, times } from "../../support/world.js";

const MINUTE = 60_000;
const label = { op: "labels_add", issue: 1, labels: ["a"] };
const comment = { op: "comment", issue: 1, body: "x" };
const patient = { maxWait: "9h" };

const sent = ({ github }) => github.requests.filter(isWrite);
const pushes = ({ github }) => github.requests.filter(isPush).length;
/** The gap holds only on each host. */
const broken = (world, rules) => violations(sent(world), { ...DEFAULT_RULES, ...rules, gap: 0 });
const mostWithin = (writes, window) =>
  Math.max(
    ...writes.map((first) => writes.filter(({ at }) => at >= first.at && at < first.at + window).length),
  );
const skewed = ({ clock }, ms) => ({ now: () => clock.now() + ms, sleep: clock.sleep });
const notices = ({ events }) => events.filter(({ type }) => type === "notice").map(({ message }) => message);
/** A `fetch` that answers the git requests whose address matches `path` with `status`. */
const refusing =
  ({ github }, path, status) =>
  async (url, init) =>
    path.test(url)
      ? new Response("Write access to repository not granted.", { status })
      : github.fetch(url, init);

t.test(
  "twelve hosts with skewed clocks keep the burst rule, and each is served before any is twice",
  async (t) => {
    const world = createWorld();
    times(12, () => world.ticket());
    const send = (i) =>
      world
        .fleet({ clock: skewed(world, (i - 6) * 600_123), pace: patient })
        .write({ actions: times(2, () => ({ ...comment, issue: i + 1 })) });
    await world.run(Promise.all(times(12, send)));
    t.equal(sent(world).length, 24);
    t.same(broken(world), []);
    t.equal(
      new Set(
        sent(world)
          .slice(0, 12)
          .map(({ path }) => path),
      ).size,
      12,
    );
    t.ok(sent(world)[20].at - sent(world)[0].at <= (20 / 80) * HOUR, "80 an hour or more");
  },
);

t.test("ten busy hosts keep the hour and the minute together", async (t) => {
  const world = createWorld();
  world.ticket();
  const pace = { ...patient, hourly: 150 };
  await world.run(
    Promise.all(times(10, () => world.fleet({ pace }).write({ actions: times(20, () => label) }))),
  );
  t.equal(sent(world).length, 200);
  t.same(broken(world, pace), []);
  t.ok(mostWithin(sent(world), MINUTE) <= 60);
  t.ok(mostWithin(sent(world), HOUR) >= 140);
});

t.test("a lone host uses the whole hour at its own gap, on few pushes", async (t) => {
  const world = createWorld();
  world.ticket();
  const actions = [...times(99, () => label), comment];
  await world.run(world.fleet({ pace: { hourly: 100 } }).write({ actions }));
  t.equal(sent(world).at(-1).at - sent(world)[0].at, 99 * 3000);
  t.ok(pushes(world) <= 10, `${pushes(world)} pushes`);
});

t.test("what a host was granted and did not use comes back", async (t) => {
  const world = createWorld();
  world.ticket();
  const pace = { hourly: 10 };
  const [first, second] = times(2, () => world.worker({ pace }));
  const missing = { ...label, issue: 99 };
  await rejects(t, first.write({ actions: [missing, ...times(9, () => label)] }), { exitCode: 5 });
  t.equal((await second.status()).pace.lastHour, 5);
  await first.write({ actions: [comment] });
  await world.clock.advance(2 * MINUTE);
  await first.write({ actions: [comment] });
  matches(t, (await second.status()).pace, { lastHour: 3, reach: "fleet" });
  matches(t, await second.pace.status(), { lastHour: 0, reach: "host" });
  await world.clock.advance(HOUR + MINUTE);
  t.equal((await second.status()).pace.lastHour, 0, "a silent host's grant too");
});

t.test("a host that sleeps through its time asks for another", async (t) => {
  const world = createWorld();
  world.ticket();
  const { clock } = world;
  await world.worker().write({ actions: creates(4) });
  const oversleeps = {
    now: clock.now,
    sleep: (ms, signal) => clock.sleep(ms > MINUTE && naps-- > 0 ? ms + 3 * MINUTE : ms, signal),
  };
  let naps = 1;
  const late = world.fleet({ clock: oversleeps }).write({ actions: [comment] });
  const others = clock.sleep(4.5 * MINUTE).then(() => world.fleet().write({ actions: creates(4) }));
  await world.run(Promise.all([late, others]));
  t.equal(sent(world).length, 9);
  t.same(broken(world), []);
});

t.test("a command that writes late puts off the times that other hosts had reserved", async (t) => {
  for (const lateMs of [40_000, 110_000]) {
    const world = createWorld();
    const { clock, github } = world;
    world.ticket();
    async function command() {
      await clock.sleep(lateMs);
      await github.fetch(`https://api.github.com/repos/${REPO}/issues/1/comments`, {
        method: "POST",
        headers: { authorization: `token ${github.token}` },
        body: JSON.stringify({ body: "late" }),
      });
    }
    const late = world.fleet().pace.exec(command, { content: true });
    await clock.advance(1000);
    await world.run(Promise.all([late, ...times(8, () => world.fleet().write({ actions: [comment] }))]));
    t.equal(world.repo.issue(1).comments.length, 9);
    t.same(broken(world), [], `${lateMs} ms late`);
  }
});

t.test("a wait for the fleet past maxWait is refused, and reserves nothing", async (t) => {
  const world = createWorld();
  await world.worker().write({ actions: creates(4) });
  const before = pushes(world);
  await rejects(t, world.worker({ pace: { maxWait: "1m" } }).write({ actions: creates(1) }), {
    exitCode: 10,
    details: { rule: "burst", results: [{ status: "not-run" }] },
  });
  t.equal(pushes(world), before);
});

t.test("a Claim's write needs no push of its own", async (t) => {
  const world = createWorld();
  world.ticket();
  await world.worker().next();
  const { requests } = world.github;
  t.equal(requests.slice(0, requests.findIndex(isWrite)).filter(isPush).length, 1);
});

t.test("a rate-limit reply to one host stops another's writes, and then its reads", async (t) => {
  const world = createWorld();
  const { github, clock } = world;
  world.ticket();
  const [writer, reader] = [world.fleet({ clock: skewed(world, HOUR) }), world.fleet()];
  await world.run(Promise.all([writer.status(), reader.status()]));
  const { reply } = Object.values(RATE_LIMITS).find(({ api, namesTime }) => api === "rest" && namesTime);
  const start = clock.now();
  github.inject({ when: isWrite, fault: reply(start, 300) });
  const first = world.fleet().write({ actions: [label] });
  await clock.advance(2000);
  const before = github.requests.length;
  await world.run(
    Promise.all([first, writer.pace.exec(async () => t.ok(clock.now() >= start + 300_000)), reader.status()]),
  );
  const early = github.requests.slice(before).filter(({ git, at }) => !git && at < start + 300_000);
  t.same(early, []);
});

t.test("a token that cannot push, or even read, paces by its host and says so once", async (t) => {
  for (const path of [/git-receive-pack/, /git-(receive|upload)-pack/]) {
    const world = createWorld();
    await world.worker({ fetch: refusing(world, path, 403) }).write({ actions: creates(3) });
    t.same(violations(sent(world)), []);
    t.equal(sent(world).length, 3);
    matches(t, notices(world), [/^pacing by this host alone/]);
  }
});

t.test("a token that cannot push honours the fleet's stop", async (t) => {
  const world = createWorld();
  const start = world.clock.now();
  await world.worker().pace.stop(5 * MINUTE);
  await world.worker({ fetch: refusing(world, /git-receive-pack/, 403) }).write({ actions: creates(1) });
  t.equal(sent(world)[0].at - start, 5 * MINUTE + CLOCK_DOUBT_MS);
});

t.test("a Stroke with no repository at hand paces by its host and says so once", async (t) => {
  const world = createWorld();
  await world.worker({ repo: undefined }).write({ repo: REPO, actions: creates(2) });
  t.same([sent(world).length, pushes(world)], [2, 0]);
  matches(t, notices(world), [/^pacing by this host alone/]);
});

t.test("an outage of git lets no write out", async (t) => {
  for (const path of [/git-receive-pack/, /git-upload-pack/]) {
    const world = createWorld();
    await rejects(t, world.worker({ fetch: refusing(world, path, 503) }).write({ actions: creates(1) }), {
      exitCode: 10,
      details: { passing: true, results: [{ status: "not-run" }] },
    });
    t.same(sent(world), []);
  }
});

t.test("next hands out only what the hour can finish, whichever host asks", async (t) => {
  const world = createWorld();
  times(4, () => world.ticket());
  const host = () => world.worker({ pace: { hourly: 12 } });
  for (const _ of times(3, () => 0)) await host().next();
  await rejects(t, host().next(), { exitCode: 10, details: { rule: "hour" } });
  t.equal(sent(world).length, 3);
});

t.test("no other host repeats an op that leaves no evidence", async (t) => {
  const stroke = { requestId: "once", actions: [{ op: "pr_update_branch", pr: 1 }] };
  const updating = (fault) => {
    const world = createWorld();
    world.repo.addPullRequest({});
    world.repo.push("main");
    world.github.inject({ when: isWrite, fault });
    return world;
  };

  const answered = updating(() => Response.json({}, { status: 202 }));
  await answered.worker().write(stroke);
  matches(t, await answered.worker().write(stroke), { results: [{ status: "already-done" }] });
  t.equal(sent(answered).length, 1);

  const lost = updating(() => new Response("", { status: 502 }));
  await rejects(t, lost.worker().write(stroke), { exitCode: 6 });
  await rejects(t, lost.worker().write(stroke), { exitCode: 6 });
  t.equal(sent(lost).length, 1);
});

t.test("a stop reaches the other hosts, whenever in a swap it comes", async (t) => {
  for (const afterMs of [0, 50, 150, 250]) {
    const world = createWorld({ latency: { requestMs: 100 } });
    const fleet = world.fleet();
    await world.run(fleet.status());
    const start = world.clock.now();
    const stopping = world.clock.sleep(afterMs).then(() => fleet.pace.stop(5 * MINUTE));
    await world.run(Promise.all([fleet.resume(), stopping]));
    await world.worker().write({ actions: creates(1) });
    t.ok(sent(world)[0].at - start >= 5 * MINUTE, `${afterMs} ms into it`);
  }
});

t.test("and so does one that comes just before GitHub has told the login", async (t) => {
  const world = createWorld();
  const { github, clock } = world;
  const { reply } = Object.values(RATE_LIMITS).find(({ api, namesTime }) => api === "graphql" && namesTime);
  const start = clock.now();
  const when = ({ path }) => path === "/graphql";
  github.inject({ when, fault: (_, proceed) => clock.sleep(1000).then(proceed) });
  github.inject({ when, fault: reply(start, 300) });
  const fleet = world.fleet();
  const reading = Promise.all([fleet.gate(), fleet.frontier()]);
  await clock.advance(10_000);
  await world.run(Promise.all([reading, world.fleet().write({ actions: creates(1) })]));
  t.ok(sent(world)[0].at - start >= 5 * MINUTE);
});

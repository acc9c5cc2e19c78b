import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { writePack } from "../../../lib/adapters/git/wire.ts";
import { doctorText } from "../../../lib/cli/text/doctor.ts";
import { ASSUMPTIONS } from "../../../lib/core/doctor/assumptions.ts";
import { DEFAULT_PACE } from "../../../lib/core/pace/ledger.ts";
import { git } from "../../support/checkout.js";
import { rejects } from "../../support/match.js";
import { createWorld, gaps, HOUR, isPush, isWrite, REPO, scratch, times } from "../../support/world.js";

const trial = (world, more, given) => world.worker(given).doctor({ live: true, repo: REPO, ...more });
const failures = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);
const route = (pattern) => (request) => pattern.test(`${request.method} ${request.path}`);
const always = ({ github }, when, fault) => void github.inject({ when, times: 999, fault });
const remains = ({ repo }) => [
  ...repo.refs.keys(),
  ...[...repo.labels.keys()].filter((name) => name.includes("doctor")),
  ...[...repo.items.values()].filter(({ state }) => state === "open").map(({ number }) => number),
];
/** Changes the world just after each request that `when` matches. */
const after = (world, when, change) =>
  always(world, when, async (request, proceed) => {
    const response = await proceed();
    change(request);
    return response;
  });
/** Changes the text of the replies to those requests. */
const reworded = (world, when, change) =>
  always(world, when, async (_, proceed) => {
    const response = await proceed();
    return new Response(change(await response.text()), response);
  });
const items = ({ repo }) => [...repo.items.values()];
const framed = (text) => `${(text.length + 4).toString(16).padStart(4, "0")}${text}`;
/** Has a push that git rejects reported as taken. */
const acceptLost = (world, when) =>
  reworded(
    world,
    (request) => isPush(request) && when(),
    (text) => {
      const [, ref] = /ng (\S+)/.exec(text) ?? [];
      return ref ? `${framed(`\x01${framed(`ok ${ref}\n`)}0000`)}0000` : text;
    },
  );

t.test("a sound GitHub passes, at the pace, and only what the trial made is touched", async (t) => {
  const world = createWorld({ listingLagMs: 5000, refLagMs: 900 });
  const { number } = world.ticket();
  const before = world.repo.issue(number).updatedAt;
  const report = await trial(world);
  t.same(
    report.checks.map(({ name, status, found }) => (status === "passed" ? name : found)),
    [...Object.keys(ASSUMPTIONS), "clean-up"],
  );
  t.same(report.live, { server: "api.github.com", left: [2, 3, 4] });
  t.same(remains(world), [number]);
  t.same([world.repo.issue(number).updatedAt, world.repo.history.tipOf("main")], [before, undefined]);
  t.ok(Math.min(...gaps(world.github.requests.filter(isWrite))) >= DEFAULT_PACE.gap);

  const folder = scratch();
  git(folder, "init", "--bare");
  writeFileSync(join(folder, "all.pack"), writePack([...world.repo.objects.values()]));
  t.doesNotThrow(() => git(folder, "index-pack", "--strict", "all.pack"), "git takes the commits");
});

t.test("the repository must be named by the call", async (t) => {
  const world = createWorld();
  for (const given of [{}, { repo: undefined, env: { GH_REPO: REPO, FLEETGATE_STATE_DIR: scratch() } }])
    await rejects(t, world.worker(given).doctor({ live: true }), { code: "invalid-input", fix: /--repo/ });
  t.same(world.github.requests, []);
});

const pushes = ({ github }) => github.requests.filter(isPush).length;
const BREAKS = {
  "won swap": (world) =>
    always(world, (request) => isPush(request) && pushes(world) === 1, { status: 403, body: "Denied" }),
  "ref lag": [{ refLagMs: 1500 }],
  "lost swap": (world) => acceptLost(world, () => true),
  "raced swap": (world) => acceptLost(world, () => pushes(world) > 4),
  "new issue": (world) =>
    always(
      world,
      ({ body }) => /issueOrPullRequest/.test(body?.query),
      async (_, proceed) => {
        const reply = await (await proceed()).json();
        for (const key of Object.keys(reply.data.repository)) reply.data.repository[key] = null;
        return Response.json(reply);
      },
    ),
  "issue marker": (world) =>
    after(world, route(/POST .*issues$/), () => {
      for (const item of items(world)) item.body = item.body.replace(/<!--.*-->/, "");
    }),
  "list lag": [{ listingLagMs: HOUR }],
  "comment marker": (world) => always(world, route(/GET .*comments$/), { status: 200, body: [] }),
  "blocker link": (world) => after(world, route(/POST .*blocked_by$/), () => items(world)[0].blockedBy.pop()),
  "sub-issue link": (world) =>
    after(world, route(/POST .*sub_issues$/), () => items(world)[0].subIssues.pop()),
  "closed blocker": (world) =>
    after(world, route(/PATCH .*issues\/2$/), () => items(world)[0].blockedBy.pop()),
  "new pull request": (world) =>
    reworded(
      world,
      ({ path }) => path === "/graphql" && items(world).length === 3,
      (text) => text.replace('"OPEN"', '"CLOSED"'),
    ),
  "second pull request": (world) =>
    after(world, route(/POST .*pulls$/), () => Object.assign(items(world)[2], { base: "elsewhere" })),
  "stale merge": (world) =>
    always(world, route(/PUT .*merge$/), (request, proceed) => {
      delete request.body.sha;
      return proceed();
    }),
  merge: (world) =>
    always(world, (request) => request.method === "PUT" && request.body.sha === items(world)[2].headSha, {
      status: 200,
      body: { merged: true },
    }),
};

t.test("every assumption has a way to break it", async (t) =>
  t.same(Object.keys(BREAKS), Object.keys(ASSUMPTIONS)),
);

for (const [name, how] of Object.entries(BREAKS)) {
  t.test(`it catches a GitHub that breaks "${name}", and cleans up`, async (t) => {
    const world = createWorld(how[0]);
    if (typeof how === "function") how(world);
    t.same(failures(await trial(world)), [name]);
    t.same(remains(world), []);
  });
}

t.test("it cleans up after an abort at any write, even one whose reply is lost", async (t) => {
  const whole = createWorld();
  await trial(whole);
  const made = whole.writes().findIndex(({ method }) => method === "PUT");
  t.ok(made > 10);
  for (const n of times(made, (i) => i + 1)) {
    const world = createWorld();
    const controller = new AbortController();
    const when = (request) =>
      (isWrite(request) || isPush(request)) && world.writes().length === n && !controller.abort();
    world.github.inject({ when, fault: "drop-reply" });
    t.same(
      [failures(await trial(world, { signal: controller.signal })), remains(world)],
      [["finished"], []],
      `write ${n}`,
    );
  }
});

t.test("a token that can only read has nothing to clean up", async (t) => {
  const world = createWorld();
  const report = await trial(world, {}, { token: world.github.addUser("reader").token });
  t.same(failures(report), ["won swap", "new issue", "new pull request"]);
});

t.test("what cannot be removed is named, in a table with no secret", async (t) => {
  const world = createWorld();
  always(world, route(/DELETE .*labels/), {
    status: 404,
    body: { message: `Not Found | ${world.github.token}\n@ann` },
  });
  const report = await trial(world);
  t.same(failures(report), ["clean-up"]);
  const [label, ...others] = remains(world);
  t.same(others, []);
  const lines = doctorText(report, {});
  t.ok(lines.at(-3).includes(`Could not delete labels/${label}`), lines.at(-3));
  t.equal(lines.at(-3).split(/(?<!\\)\|/).length, 6);
  t.ok(lines.at(-1).startsWith("Left behind: `#1`, `#2` and `#3`."));
  for (const text of [world.github.token, "@ann"]) t.notOk(lines.join().includes(text));
});

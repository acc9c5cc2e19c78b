import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { RATE_LIMITS } from "../../../lib/sandbox/transport/rate-limits.ts";
import { git, IDENTITY } from "../../support/checkout.js";
import { needs, startRedis } from "../../support/programs.js";
import { createWorld, scratch, storeValue } from "../../support/world.js";

const envWith = (more) => ({
  PATH: process.env.PATH,
  HOME: scratch(),
  FLEETGATE_STATE_DIR: scratch(),
  ...IDENTITY,
  ...more,
});
const namesOf = ({ checks }, wanted) =>
  checks.filter(({ status }) => status === wanted).map(({ name }) => name);
const checkIn = ({ checks }, wanted) => checks.find(({ name }) => name === wanted);
const examine = (world, given) => world.worker({ env: envWith(), ...given }).doctor();
const answer = ({ github }, pattern, status, body) =>
  void github.inject({ when: ({ path }) => pattern.test(path), times: 99, fault: { status, body } });

function checkout(remote) {
  const cwd = scratch();
  git(cwd, "init");
  if (remote) git(cwd, "remote", "add", "origin", remote);
  return cwd;
}

function bare() {
  const remote = scratch();
  git(remote, "init", "--bare");
  return remote;
}

t.test("a sound set-up passes, and nothing is written anywhere", async (t) => {
  const world = createWorld();
  const env = envWith();
  const remote = bare();
  const report = await examine(world, { env, cwd: checkout(remote) });
  t.same(
    report.checks.filter(({ status }) => status !== "passed").map(({ name, status }) => [name, status]),
    [
      ["issues", "unknown"],
      ["pull requests", "unknown"],
    ],
  );
  t.same(world.writes(), []);
  t.same(readdirSync(env.FLEETGATE_STATE_DIR), []);
  t.equal(git(remote, "for-each-ref"), "");
});

t.test("a rate limit is reported, and neither waited for nor recorded", async (t) => {
  const world = createWorld();
  const env = envWith();
  const start = world.clock.now();
  world.github.inject({
    when: ({ path }) => path.endsWith("/shop"),
    fault: RATE_LIMITS.restSecondaryRetryAfter.reply(start, 60),
  });
  t.same(namesOf(await examine(world, { env }), "failed"), ["repository"]);
  t.same([world.writes(), readdirSync(env.FLEETGATE_STATE_DIR), world.clock.now()], [[], [], start]);
});

t.test("a fleet that is stopped sends nothing", async (t) => {
  const world = createWorld();
  const env = envWith();
  await world.worker({ env }).gate();
  world.github.inject({
    when: ({ git }) => !git,
    fault: RATE_LIMITS.restSecondaryRetryAfter.reply(world.clock.now(), 600),
  });
  await t.rejects(world.worker({ env, pace: { maxWait: "1s" } }).gate());
  const sent = world.github.requests.length;
  t.same(namesOf(await examine(world, { env }), "failed"), ["repository"]);
  t.equal(world.github.requests.length, sent);
});

t.test("on a host that has worked, nothing is written, and an expired token is caught", async (t) => {
  const world = createWorld();
  const env = envWith();
  world.ticket();
  await world.worker({ env }).next();
  world.github.renameRepo("acme/shop", "acme/store");
  const state = () => [world.writes().length, readdirSync(env.FLEETGATE_STATE_DIR, { recursive: true })];
  const before = state();
  t.same(namesOf(await examine(world, { env, repo: "acme/store" }), "failed"), []);
  t.same(state(), before);
  world.github.revokeToken(world.github.token);
  t.same(namesOf(await examine(world, { env }), "failed"), ["token"]);
});

const RULES = /rules\/branches\/main/;
/** Each fault: what brings it about and gives the fleet's options, the checks that it strikes, and how. */
const FAULTS = {
  "no token": [() => ({ token: undefined, env: envWith({ PATH: scratch() }) }), ["token", "git"]],
  "a rejected token": [({ github }) => github.revokeToken(github.token), ["token"]],
  "a missing repository": [() => ({ repo: "acme/none" }), ["repository"]],
  "an archive": [
    (world) => answer(world, /repos\/acme\/shop$/, 200, { full_name: "acme/shop", archived: true }),
    ["repository"],
  ],
  "a reader": [({ github }) => ({ token: github.addUser("reader").token }), ["fork"]],
  "a token without Contents": [
    (world) => answer(world, /info\/refs/, 403, "Write access to repository not granted."),
    ["contents"],
  ],
  "a missing label": [() => ({ labels: { wontfix: "never" } }), ["labels"]],
  "a missing base": [() => ({ run: { base: "release/1" } }), ["base branch"]],
  "hidden checks that are named": [
    ({ repo }) => Object.assign(repo, { unreadable: ["contexts", "actions"] }) && { run: { checks: ["ci"] } },
    ["checks"],
  ],
  "a method that is off": [
    ({ repo }) => Object.assign(repo, { rebaseMergeAllowed: false }) && { run: { mergeMethod: "rebase" } },
    ["merge method"],
  ],
  "a method that a ruleset forbids": [
    (world) =>
      answer(world, RULES, 200, [{ type: "pull_request", parameters: { allowed_merge_methods: ["merge"] } }]),
    ["merge method"],
  ],
  "a damaged board": [({ repo }) => storeValue(repo, "board", "{"), ["store"]],
  "a store in memory": [() => ({ store: "memory" }), ["store"]],
  "a missing store": [() => ({ store: "github:acme/none" }), ["store"]],
  "a store that is only read": [
    ({ github }) =>
      github.addRepo("acme/leases", { collaborators: { fleet: "read" } }) && { store: "github:acme/leases" },
    ["store contents"],
  ],
  "a closed Gate": [({ repo }) => repo.addPullRequest({}) && { gate: { cap: 1 } }, ["gate"]],
  "a file for a state folder": [
    () => {
      const file = join(scratch(), "file");
      writeFileSync(file, "");
      return { env: envWith({ FLEETGATE_STATE_DIR: join(file, "state") }) };
    },
    ["state folder"],
  ],
  "a checkout with no remote": [() => ({ cwd: checkout() }), ["remote"]],
  "a remote that is gone": [() => ({ cwd: checkout(join(scratch(), "gone")) }), ["remote"]],
  "a remote that takes no push": [
    () => {
      const cwd = checkout(bare());
      git(cwd, "remote", "set-url", "--push", "origin", join(scratch(), "gone"));
      return { cwd };
    },
    ["remote"],
  ],
  "hidden checks and runs": [
    ({ repo }) => void Object.assign(repo, { unreadable: ["contexts", "actions"] }),
    ["checks", "actions", "remote"],
    "warning",
  ],
  "a rule for approvals": [
    ({ repo }) => void Object.assign(repo.rules, { approvals: 1 }),
    ["landing rules", "remote"],
    "warning",
  ],
  "a rule on the fleet's branches": [
    (world) => answer(world, /rules\/branches\/fleetgate/, 200, [{ type: "creation" }]),
    ["push rules", "remote"],
    "warning",
  ],
  "an empty author": [() => ({ env: envWith({ GIT_AUTHOR_NAME: "" }) }), ["git author", "remote"], "warning"],
};

for (const [title, [arrange, names, status = "failed"]] of Object.entries(FAULTS)) {
  t.test(`it catches ${title}`, async (t) => {
    const world = createWorld();
    const report = await examine(world, arrange(world));
    t.same(namesOf(report, status), names, JSON.stringify(report.checks.filter(({ ok }) => !ok)));
    for (const name of names) t.ok(/^(?!Please report)./.test(checkIn(report, name).fix ?? ""), name);
    t.equal(report.checks.at(-1).name, "remote", "the later checks are still there");
    t.same(world.writes(), []);
  });
}

t.test("it catches a server without dependencies", async (t) => {
  t.same(namesOf(await examine(createWorld({ dependencies: false })), "failed"), ["issues"]);
});

t.test("a plan without rulesets has no rules", async (t) => {
  const world = createWorld();
  answer(world, /rules\/branches/, 403, {
    message: "Upgrade to GitHub Pro or make this repository public to enable this feature.",
  });
  t.equal(checkIn(await examine(world), "landing rules").status, "passed");
});

t.test("Redis", needs("redis-server"), async (t) => {
  const { url, down, up } = await startRedis(t);
  const redis = (...command) =>
    execFileSync("redis-cli", ["-u", url, ...command], { encoding: "utf8" }).trim();
  const report = () => examine(createWorld(), { store: url });
  const failures = async () => namesOf(await report(), "failed");
  t.same(await failures(), []);
  t.equal(redis("dbsize"), "0");
  redis("config", "set", "maxmemory", "100mb", "maxmemory-policy", "allkeys-lru");
  t.same(await failures(), ["redis eviction"]);
  redis("config", "set", "appendonly", "no");
  t.same(await failures(), ["redis persistence", "redis eviction"]);
  redis("acl", "setuser", "default", "-info");
  t.same(namesOf(await report(), "unknown").slice(-2), ["redis persistence", "redis eviction"]);
  await down();
  t.same(await failures(), ["store"]);
  await up();
});

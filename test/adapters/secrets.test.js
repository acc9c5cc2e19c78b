import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { createClient } from "@redis/client";
import t from "tap";
import { createMemoryStore } from "../../mod.ts";
import { needs, startRedis } from "../support/programs.js";
import { createWorld, isWrite, mortal, scratch } from "../support/world.js";

const failure = (act) =>
  (async () => act())().then(
    () => undefined,
    (error) => error,
  );
const leaked = (secrets, ...places) => {
  const text = inspect(places, { depth: null, maxArrayLength: null, maxStringLength: null });
  return secrets.filter((secret) => text.includes(secret));
};

t.test("no secret in a reason reaches the board, a comment or the report", async (t) => {
  const { github, repo, worker, ticket, events } = createWorld();
  ticket();
  const encoding = { type: "pkcs1", format: "pem" };
  const key = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export(encoding);
  const tokens = [github.addToken("fleet"), github.addToken("fleet")];
  const queue = [...tokens];
  const env = {
    FLEETGATE_STATE_DIR: scratch(),
    GITHUB_TOKEN: "ghs_of_actions",
    GH_ENTERPRISE_TOKEN: "ghp_of_enterprise",
    FLEETGATE_APP_KEY: key,
    FLEETGATE_STORE: "redis://:p%40ss-w0rd@db.test",
  };
  const one = worker({ token: async () => queue.shift(), env, store: "github" });
  const { claim } = await one.next();
  github.revokeToken(tokens[0]);
  const secrets = [...tokens, env.GITHUB_TOKEN, env.GH_ENTERPRISE_TOKEN, "p%40ss-w0rd", "p@ss-w0rd"];
  const report = await one.handOff(claim.id, {
    reason: `Tried ${secrets.join(" ")}\n${JSON.stringify(key)}`,
  });

  t.same(leaked([...secrets, ...key.split("\n").slice(1, 5)], github.requests, events, report), []);
  const { body } = repo.issue(1).comments.at(-1);
  t.ok(body.includes("Tried [token] [token] [token] [token] [secret] [secret]"), body);
});

t.test("a token that the process never held is kept off the board by its shape", async (t) => {
  const { board, repo, worker, ticket } = createWorld();
  ticket();
  ticket();
  const one = worker();
  const tail = "a1B2".repeat(9);
  const found = [`gho_${tail}`, `github_pat_${tail}_${tail}`, `ghs_1234_${tail}.${tail}-${tail}`];
  const reason = `${found.join("\n")}. See highs_and_lows_of_the_whole_year`;
  await one.release((await one.next()).claim.id, { failed: true, reason });
  await one.handOff((await one.next()).claim.id, { reason });
  t.same(leaked([tail], board(), repo.issue(2).comments.at(-1).body), []);
  t.ok(JSON.stringify(board()).includes("[token]. See highs_and_lows_of_the_whole_year"));
});

t.test("no secret reaches a store of one's own, or the next attempt's brief", async (t) => {
  const { github, clock, worker, ticket } = createWorld();
  ticket({ body: `- [ ] it works\n\nUse ${github.token}` });
  const memory = createMemoryStore(clock);
  const values = [];
  const store = { ...memory, swap: (...args) => values.push(args[2]) && memory.swap(...args) };
  const one = worker({ store });
  await one.release((await one.next()).claim.id, { failed: true, reason: `curl -u ${github.token} failed` });
  await clock.advance(86_400_000);
  const { brief } = await one.next();
  t.ok(brief.includes("curl -u [token] failed"), brief);
  t.same(leaked([github.token], values, brief), []);
});

t.test(
  "a Hand-off whose worker died after its comment is finished from the board, with no second one",
  async (t) => {
    const world = createWorld();
    const { github, clock, repo, run, fleet, worker, ticket, shown } = world;
    ticket();
    const { died, ...dying } = mortal(world, "after", ({ url, write }) => write && url.endsWith("/comments"));
    const { claim } = await worker().next();
    fleet(dying).handOff(claim.id, { reason: `Tried ${github.token}` });
    await run(died);
    await clock.advance(86_400_000);
    await worker({ token: github.addToken("fleet") }).sweep();
    t.same(shown(1), ["ready-for-human"]);
    t.equal(repo.issue(1).comments.length, 1);
    t.same(leaked([github.token], github.requests), []);
  },
);

t.test("a Stroke with a secret is recognised after a lost reply, and when it is sent again", async (t) => {
  const { github, repo, worker, ticket, writes } = createWorld();
  ticket();
  const actions = [
    { op: "issue_patch", issue: 1, title: `Rotate ${github.token}` },
    { op: "comment", issue: 1, body: github.token },
  ];
  github.inject({ when: isWrite, times: 2, fault: "drop-reply" });
  for (const token of [async () => github.token, github.token])
    await worker({ token }).write({ requestId: "same", actions });
  t.equal(repo.issue(1).title, "Rotate [token]");
  t.equal(writes().filter(isWrite).length, 2);
});

t.test("errors and events hold no secret, nor a clipped piece of one", async (t) => {
  const { github, worker, events } = createWorld();
  const other = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";
  const one = worker({ env: { FLEETGATE_STATE_DIR: scratch(), GITHUB_TOKEN: other } });
  const own = new Error(`mine: ${other}`, { cause: new Error(other) });
  const errors = [
    await failure(() => one.renew(`${"x".repeat(10)}${other}`)),
    await failure(() => one.explain(other)),
    await failure(() => one.pace.exec(() => Promise.reject(own))),
  ];
  t.equal(await one.pace.exec(async () => other), other, "what the caller's own work returns is its own");
  github.inject({ times: 99, fault: { status: 502, body: { message: `${"x".repeat(470)}${other}` } } });
  errors.push(await failure(() => one.frontier()));
  t.equal(errors.filter(Boolean).length, 4);
  t.equal(errors[2], own);
  t.ok(events.some(({ type }) => type === "retry"));
  t.same(leaked([other.slice(0, 12)], errors, events), []);
});

t.test("a Redis password is not echoed, however the URL is mistyped", async (t) => {
  const { worker } = createWorld();
  for (const store of [
    "redis:/:s3cr@db.test",
    "redis//:s3cr@db.test",
    ":s3cr@db.test:6379",
    "rediz://db.test?password=s3cr",
    "redis://:s3cr",
    "redis://:s3cr db.test",
    "redis://:s3cr#s3cr@db.test",
    "redis://me:1/s3cr@db.test",
    "redis://me:1?s3cr@db.test",
    "redis://:s3cr%@db.test",
    "db.test:6379,password=s3cr",
  ]) {
    const error = await failure(() => worker({ store }));
    t.same([error.code, leaked(["s3cr"], error)], ["invalid-config", []], store);
  }
  const cwd = scratch();
  writeFileSync(join(cwd, "fleetgate.json"), '{"store": :s3cr@db.test}');
  const error = await failure(() => worker({ cwd }));
  t.same([error.code, leaked(["s3cr"], error)], ["invalid-config", []]);
});

t.test("a password in the query string is used, and not echoed", needs("redis-server"), async (t) => {
  const { url } = await startRedis(t);
  const admin = await createClient({ url, RESP: 2 }).connect();
  await admin.configSet("requirepass", "s3cr&t");
  admin.destroy();
  const { worker, ticket } = createWorld();
  ticket();
  t.equal((await worker({ store: `${url}?password=s3cr%26t` }).next()).ticket.number, 1);
  const error = await failure(() => worker({ store: `${url}?password=n0pe` }).next());
  t.ok(error.message.includes(`Redis at ${url} cannot be used`), error.message);
  t.same(leaked(["n0pe"], error), []);
});

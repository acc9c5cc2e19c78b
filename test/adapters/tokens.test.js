import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import t from "tap";
import { createWorld, HOUR, isWrite, READY, scratch, times } from "../support/world.js";

const failure = (promise) =>
  promise.then(
    () => ({}),
    (error) => error,
  );
const rejected = ({ requests }) => requests.filter(({ status }) => status === 401);
const mints = ({ requests }) => requests.filter(({ path }) => path.endsWith("/access_tokens"));
const withEnv = (env) => ({
  token: undefined,
  env: { FLEETGATE_STATE_DIR: scratch(), PATH: process.env.PATH, ...env },
});

/** A `token` function that issues hour-long tokens, and the list of them. */
function hourly(github) {
  const issued = [];
  const token = async () => issued[issued.push(github.addToken("fleet", { lifeMs: HOUR })) - 1];
  return { issued, token };
}

t.test("a token function is asked again once, for all the requests in flight", async (t) => {
  const { github, clock, run, fleet, ticket } = createWorld({ latency: { requestMs: 50 } });
  ticket();
  const { issued, token } = hourly(github);
  const one = fleet({ token });
  t.equal(issued.length, 0, "not before it is needed");
  await run(one.frontier());
  await clock.advance(HOUR);
  const answers = await run(Promise.all(times(6, () => one.explain(1))));
  t.equal(answers.length, 6);
  t.ok(rejected(github).length > 1);
  t.equal(issued.length, 2);
});

t.test("a write whose token was rejected is sent again, and lands once", async (t) => {
  const { github, repo, worker, ticket } = createWorld();
  ticket();
  const { issued, token } = hourly(github);
  github.inject({
    when: isWrite,
    fault() {
      github.revokeToken(issued[0]);
      return Response.json({ message: "Bad credentials" }, { status: 401 });
    },
  });
  await worker({ token }).write({ actions: [{ op: "comment", issue: 1, body: "Hello" }] });
  t.equal(repo.issue(1).comments.length, 1);
  t.equal(issued.length, 2);
});

t.test("a Run outlives its tokens", async (t) => {
  const { github, clock, run, fleet, ticket } = createWorld();
  ticket();
  const { issued, token } = hourly(github);
  const one = fleet({ token });
  async function work({ claim }) {
    await clock.sleep(2.5 * HOUR);
    await one.pr.open({ claim, title: "Done" });
  }
  const { tickets } = await run(one.run({ work, timeout: "3h", worktrees: false }));
  t.same(
    tickets.map(({ outcome }) => outcome),
    ["delivered"],
  );
  t.equal(issued.length, 3);
});

t.test("a token that cannot be replaced", async (t) => {
  async function after(next) {
    const { github, worker } = createWorld();
    let asked = 0;
    const one = worker({
      store: "memory",
      token: async () => (asked++ === 0 ? github.token : next(github, asked)),
    });
    await one.frontier();
    github.revokeToken(github.token);
    const { code, message } = await failure(one.frontier());
    return [code, message, asked];
  }
  const bad = "GitHub rejected the token: Bad credentials";
  t.same(await after((github) => github.token), ["bad-token", bad, 2]);
  t.same(await after((_, asked) => `wrong-${asked}`), ["bad-token", bad, 2]);
  t.same(await after((github) => github.addUser("ada").token), [
    "bad-token",
    "GitHub rejected the token of fleet, and the new one belongs to ada",
    2,
  ]);
  t.same(await after(() => undefined), [
    "bad-token",
    'GitHub rejected the token, and no other could be had. The "token" function failed: it gave no token',
    4,
  ]);
  const flaky = (github, asked) => (asked < 4 ? Promise.reject(new Error("busy")) : github.addToken("fleet"));
  t.same(await after(flaky), [undefined, undefined, 4]);
});

for (const source of ["FLEETGATE_TOKEN_COMMAND", "gh"]) {
  t.test(`${source} is asked again`, async (t) => {
    const { github, worker } = createWorld();
    const cwd = scratch();
    writeFileSync(join(cwd, "gh"), "#!/bin/sh\necho >> asked\ncat token\n", { mode: 0o755 });
    writeFileSync(join(cwd, "token"), `${github.token}\r\n`);
    const env =
      source === "gh"
        ? { PATH: `${cwd}:${process.env.PATH}` }
        : { FLEETGATE_TOKEN_COMMAND: "./gh", GH_TOKEN: "passed-over" };
    const one = worker({ cwd, ...withEnv(env) });
    await one.frontier();
    github.revokeToken(github.token);
    writeFileSync(join(cwd, "token"), github.addToken("fleet"));
    await one.frontier();
    await one.frontier();
    t.equal(readFileSync(join(cwd, "asked"), "utf8"), "\n\n");
  });
}

t.test("a token command that fails is not quoted, and no other token is tried", async (t) => {
  const { github, worker } = createWorld();
  for (const [command, why] of [
    ["echo private-1; echo private-2 >&2; exit 3", "it ended with status 3"],
    ["cat", "it gave no token"],
    ["echo two words", "The token holds a space or a character that no token has"],
  ]) {
    const options = withEnv({ FLEETGATE_TOKEN_COMMAND: command, GH_TOKEN: github.token });
    const { code, message } = await failure(worker(options).frontier());
    t.same([code, message], ["no-token", `FLEETGATE_TOKEN_COMMAND failed: ${why}`]);
  }
  t.equal(github.requests.length, 0);
});

t.test("the config file cannot name a token source", async (t) => {
  const { fleet } = createWorld();
  const cwd = scratch();
  for (const key of ["token", "tokenCommand", "env"]) {
    const value = key === "env" ? { FLEETGATE_TOKEN_COMMAND: "touch ran" } : "touch ran";
    writeFileSync(join(cwd, "fleetgate.json"), JSON.stringify({ [key]: value }));
    const { code } = await failure((async () => fleet({ cwd, ...withEnv() }).frontier())());
    t.equal(code, "invalid-config");
  }
  t.notOk(existsSync(join(cwd, "ran")));
});

t.test("an App", async (t) => {
  const { github, clock, worker } = createWorld();
  const app = github.addApp("robot");
  const repo = github.addRepo("acme/app", { collaborators: { [app.login]: "write" } });
  repo.addIssue({ body: "- [ ] it works", labels: [READY] });
  const asApp = (env, more) =>
    worker({
      repo: "acme/app",
      ...withEnv({ FLEETGATE_APP_ID: app.id, FLEETGATE_APP_KEY: app.privateKey, ...env }),
      ...more,
    });

  await t.test("mints a token, renews it in time, and again when it is rejected", async (t) => {
    const held = [];
    const one = asApp({ GH_TOKEN: github.token }, { onSecret: (secret) => held.push(secret) });
    await one.write({ actions: [{ op: "comment", issue: 1, body: "Hello" }] });
    t.equal(github.requests.at(-1).login, "robot[bot]");
    t.equal(mints(github).length, 1);
    await clock.advance(HOUR - 60_000);
    await one.frontier();
    t.same([mints(github).length, rejected(github).length], [2, 0]);
    github.revokeToken(held.at(-1));
    await one.frontier();
    t.equal(mints(github).length, 3);
  });

  await t.test("takes a key as people store it, on a host whose clock is wrong", async (t) => {
    for (const lineEnd of ["\\n", "\r\n"]) {
      const FLEETGATE_APP_KEY = app.privateKey.replaceAll("\n", lineEnd);
      t.equal((await asApp({ FLEETGATE_APP_KEY }).frontier()).frontier.length, 1);
    }
    const fast = { ...clock, now: () => clock.now() + HOUR };
    t.equal((await asApp({}, { clock: fast }).frontier()).frontier.length, 1);
  });

  await t.test("rides out an outage of minting", async (t) => {
    github.inject({ when: ({ path }) => path.endsWith("/access_tokens"), times: 2, fault: { status: 502 } });
    t.equal((await asApp().frontier()).frontier.length, 1);
  });

  await t.test("says what is wrong with its settings", async (t) => {
    for (const [env, more, code, start] of [
      [{ FLEETGATE_APP_KEY: "" }, {}, "no-token", "FLEETGATE_APP_KEY is not set"],
      [{ FLEETGATE_APP_ID: "" }, {}, "no-token", "FLEETGATE_APP_ID is not set"],
      [{ FLEETGATE_APP_KEY: "./app.pem" }, {}, "no-token", "FLEETGATE_APP_KEY is not a private key"],
      [{ FLEETGATE_APP_ID: "999" }, {}, "bad-token", "The App 999 could not sign in"],
      [{}, { repo: "acme/shop" }, "no-permission", `The App ${app.id} is not installed on acme/shop`],
    ]) {
      const error = await failure(asApp(env, more).frontier());
      t.same([error.code, error.message.slice(0, start.length)], [code, start]);
    }
  });
});

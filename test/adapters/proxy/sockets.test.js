import { randomBytes } from "node:crypto";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import t from "tap";
import { systemClock } from "../../../lib/adapters/system-clock.ts";
import { start } from "../../support/cli.js";
import { GIT_ENV, serveGit } from "../../support/git-backend.js";
import { matches } from "../../support/match.js";
import { DENO } from "../../support/programs.js";
import { overSocket, proxied, SHOP } from "../../support/proxy.js";
import { createWorld, scratch } from "../../support/world.js";

const live = (t, fleet) => proxied(t, { world: createWorld({ clock: systemClock }), fleet });
const holding = ({ token }) => ({ authorization: `token ${token}` });

/** A Proxy whose every request is noted, and answered by `answer` in the place of any server. */
async function spied(t, answer, env) {
  const seen = [];
  const fetch = async (url, init) => seen.push({ url, ...init }) && answer(init);
  return { ...(await live(t, { fetch, env: { FLEETGATE_STATE_DIR: scratch(), ...env } })), seen };
}

t.test("loopback takes only the placeholder, and the socket lies in a private folder", async (t) => {
  const { proxy, repo, github } = await live(t, { pace: { gap: "1ms" } });
  const post = (path, json, headers) =>
    fetch(`${proxy.url}${path}`, { method: "POST", headers, body: JSON.stringify(json) });
  for (const headers of [{}, holding(github)])
    t.equal((await post(`${SHOP}/issues`, { title: "No" }, headers)).status, 401);
  t.equal((await post(`${SHOP}/issues`, { title: "One" }, holding(proxy))).status, 201);
  const viewer = await post("/graphql", { query: "{ viewer { login } }" }, holding(proxy));
  t.same(await viewer.json(), { data: { viewer: { login: "fleet" } } });
  const created = await overSocket(proxy, {
    method: "POST",
    path: `${SHOP}/issues`,
    body: '{"title":"Two"}',
  });
  t.same([created.status, repo.items.size], [201, 2]);

  const page = await fetch(`${proxy.url}${SHOP}/issues?per_page=1`, { headers: holding(proxy) });
  t.ok(page.headers.get("link").startsWith(`<${proxy.url}/`), "the next page is asked of the Proxy too");
  t.equal(statSync(dirname(proxy.socketPath)).mode & 0o777, 0o700);
  await proxy.close();
  t.equal(existsSync(dirname(proxy.socketPath)), false);
});

t.test("only the fleet's own host gets the token, and none gets the placeholder", async (t) => {
  const { proxy, seen, github } = await spied(t, () => new Response("ok"));
  for (const host of ["api.github.com", "uploads.github.com", "logs.example.com"])
    await overSocket(proxy, { host, path: "/a?b", headers: holding(proxy) });
  await overSocket(proxy, {
    host: "logs.example.com",
    path: "/",
    headers: { authorization: "token theirs" },
  });
  t.same(
    seen.map(({ url, headers }) => [url, headers.authorization]),
    [
      ["https://api.github.com/a?b", `token ${github.token}`],
      ["https://uploads.github.com/a?b", `token ${github.token}`],
      ["https://logs.example.com/a?b", undefined],
      ["https://logs.example.com/", "token theirs"],
    ],
  );
});

t.test("github.com's calls go to a stand-in", async (t) => {
  const { proxy, seen } = await spied(t, () => new Response("ok"), { GITHUB_API_URL: "http://127.0.0.1:9" });
  await overSocket(proxy, { path: "/user" });
  t.equal(seen[0].url, "http://127.0.0.1:9/user");
});

t.test("a read is streamed, and a token in it is masked though it is split", async (t) => {
  const { readable, writable } = new TransformStream();
  const { proxy, github } = await spied(
    t,
    ({ headers }) => new Response(readable, { headers: { "x-echo": headers.authorization } }),
  );
  const writer = writable.getWriter();
  const write = (text) => writer.write(Buffer.from(text));
  write(`é ${github.token.slice(0, 9)}`);
  const response = await fetch(`${proxy.url}/log`, { headers: holding(proxy) });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  t.same([response.headers.get("x-echo"), (await reader.read()).value], ["token [token]", "é "]);
  write(`${github.token.slice(9)}!`);
  t.equal((await reader.read()).value, "[token]!");
  await writer.close();
});

t.test("a write whose connection has closed is dropped", async (t) => {
  const leave = new AbortController();
  const onEvent = ({ type }) => type === "wait" && leave.abort();
  let tell;
  const told = new Promise((resolve) => {
    tell = (line) => line.includes("dropped") && resolve();
  });
  const world = createWorld({ clock: systemClock });
  const { proxy, repo } = await proxied(t, {
    world,
    fleet: { onEvent, pace: { gap: "30s" } },
    onWrite: tell,
  });
  const create = (signal) =>
    overSocket(proxy, { method: "POST", path: `${SHOP}/issues`, body: '{"title":"x"}', signal });
  await create();
  await create(leave.signal).catch(() => {});
  await told;
  t.equal(repo.items.size, 1);
});

t.test("bad requests are refused in words, and the next is served", async (t) => {
  const { proxy } = await live(t);
  const oversized = { method: "POST", path: `${SHOP}/issues`, body: Buffer.alloc(40 << 20) };
  matches(t, await overSocket(proxy, oversized), { status: 413, text: /larger than 25 MB/ });
  matches(t, await overSocket(proxy, { host: "not a host", path: "/" }), {
    status: 400,
    text: /names no host/,
  });
  t.equal((await overSocket(proxy, { path: SHOP })).status, 200);
});

t.test("git pushes and clones through it, with the placeholder", async (t) => {
  const world = createWorld({ clock: systemClock });
  const server = await serveGit(world.github);
  t.teardown(server.close);
  const sent = new Set();
  const spy = (url, init) => sent.add(init.headers.authorization) && fetch(url, init);
  const env = { GITHUB_API_URL: server.url, FLEETGATE_STATE_DIR: scratch() };
  const { proxy } = await proxied(t, { world, fleet: { fetch: spy, env } });
  const remote = `${proxy.url.replace("//", `//x:${proxy.token}@`)}/acme/shop.git`;
  const cwd = scratch();
  writeFileSync(join(cwd, "large"), randomBytes(3 << 20));
  const steps = `git init -q -b work; git add large; git commit -qm Large; git push -q ${remote} work; git clone -q -b work ${remote} copy; cmp large copy/large`;
  matches(t, await start("sh", ["-ec", steps], { cwd, env: GIT_ENV }), { status: 0, stderr: "" });
  t.same([...sent], [`Basic ${btoa(`x-access-token:${world.github.token}`)}`]);
});

t.test("on Deno it serves both sockets, and sees a client leave", async (t) => {
  const world = createWorld({ clock: systemClock });
  const server = await world.github.listen();
  t.teardown(server.close);
  const env = {
    ...process.env,
    GITHUB_API_URL: server.url,
    GH_TOKEN: world.github.token,
    GH_REPO: "acme/shop",
    FLEETGATE_STATE_DIR: scratch(),
  };
  const program = fileURLToPath(new URL("../../fixtures/proxy-on-deno.js", import.meta.url));
  const result = await start(DENO, ["run", "-A", "--no-check", program], {
    env,
    cwd: scratch(),
    timeout: 30_000,
  });
  matches(t, result, { status: 0, stderr: "" });
  t.same(result.json, { statuses: [200, 201], lines: ["HTTP 201", "dropped, as its client left"] });
  t.equal(world.repo.items.size, 1);
});

t.test("a nested Proxy sends an upload through the outer one, which adds the token", async (t) => {
  const { proxy: outer, seen, github } = await spied(t, () => Response.json({}, { status: 201 }));
  const { url, token: placeholder } = outer;
  const described = JSON.stringify({ url, apiUrl: "https://api.github.com", placeholder, login: "fleet" });
  const env = { FLEETGATE_STATE_DIR: scratch(), FLEETGATE_PROXY: described };
  const onlyToOuter = (to, init) => (to.startsWith(url) ? fetch(to, init) : Promise.reject(new Error(to)));
  const { proxy } = await live(t, { fetch: onlyToOuter, env, token: placeholder, store: "memory" });
  const path = `${SHOP}/releases/1/assets?name=a`;
  const { status, text } = await overSocket(proxy, {
    host: "uploads.github.com",
    method: "POST",
    path,
    body: "a",
  });
  t.equal(status, 201, text);
  t.same(
    seen.map(({ url, headers }) => [url, headers.authorization]),
    [[`https://uploads.github.com${path}`, `token ${github.token}`]],
  );
});

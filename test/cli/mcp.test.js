import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import t from "tap";
import { git, withRemote } from "../support/checkout.js";
import { serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";
import { connect, until } from "../support/mcp.js";
import { DENO } from "../support/programs.js";
import { isWrite, READY } from "../support/world.js";

const QUICK = { pace: { gap: "1ms", batchGap: "1ms" }, claims: { settle: "0s" } };
const HELD = ["in-progress", "@fleet"];
const NEWEST = { versionNegotiation: { mode: "auto" } };

t.setTimeout(180_000);

/** A world with `tickets` Tickets, and a client of one host. */
async function serve(t, { tickets = 1, config, ...options } = {}) {
  const world = await serveWorld(t);
  for (let i = 0; i < tickets; i++) world.ticket();
  const cli = world.host({ config: { ...QUICK, ...config } });
  const leaseOf = (number) => world.board().entries.find((entry) => entry.number === number)?.lease;
  return { ...world, cli, leaseOf, ...(await connect(t, cli, options)) };
}

for (const [runtime, options] of Object.entries({
  Node: {},
  "Node, in the newest protocol": NEWEST,
  Deno: { program: [DENO, "run", "--allow-all"] },
})) {
  t.test(`a client takes a Ticket to an open pull request, on real git (${runtime})`, async (t) => {
    const world = await serveWorld(t, { realGit: true });
    const { remote, clone } = withRemote(world);
    world.ticket({ title: "Add a basket" });
    world.ticket();
    const cli = clone(QUICK);
    const { client, call, heard, ended } = await connect(t, cli, options);
    t.equal(client.getProtocolEra(), options === NEWEST ? "modern" : "legacy");

    matches(t, await call("frontier"), {
      text: /#1 .*Add a basket/,
      json: { frontier: [{ number: 1 }, { number: 2 }] },
    });
    const { json, text } = await call("next");
    const { claim, branch } = json;
    t.equal(text, `Claim ${claim}\n\n${json.brief.trimEnd()}`);
    git(cli.cwd, "switch", "-c", branch);
    writeFileSync(join(cli.cwd, "basket.txt"), "Eggs\n");
    git(cli.cwd, "add", "basket.txt");
    git(cli.cwd, "commit", "-m", "Add a basket");
    git(cli.cwd, "push", "origin", branch);
    matches(t, await call("grade", { claim, met: [1], unmet: null }), { json: { grades: ["met"] } });
    matches(t, await call("pr_open", { claim, title: "Add a basket" }), {
      isError: false,
      json: { number: 3, created: true },
    });
    matches(t, await call("next"), { json: { ticket: { number: 2 } } });
    await client.close();
    await ended;

    matches(t, world.repo.pullRequest(3), { state: "open", head: branch, body: /Closes #1/ });
    t.equal(git(remote, "show", `${branch}:basket.txt`), "Eggs");
    matches(t, (await cli("status --json")).json, { tickets: [{ number: 1, state: "in-review" }] });
    t.same([world.shown(1), world.shown(2)], [HELD, [READY]]);
    t.same(heard.errors, [], "nothing but the protocol is on stdout");
  });
}

t.test("the tools, their inputs, and which only read", async (t) => {
  const { tools } = await (await serve(t)).client.listTools();
  const inputsOf = ({ properties, required }) =>
    Object.keys(properties)
      .map((name) => name + (required.includes(name) ? "!" : ""))
      .join(" ");
  t.same(Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputsOf(inputSchema)])), {
    frontier: "numbers repo repos",
    explain: "number! repo",
    check: "text! repo",
    next: "numbers ttl lane label wait dryRun repo repos",
    renew: "claim! ttl dryRun repo",
    grade: "claim! met unmet unverifiable dryRun repo",
    deliver: "claim! dryRun repo",
    release: "claim! failed reason dryRun repo",
    hand_off: "claim! reason! dryRun repo",
    note: "text! claim dryRun repo",
    status: "repo repos",
    report: "since repo repos",
    pr_open: "title! head base body draft claim wait dryRun repo",
    write: "actions! claim relay requestId! dryRun repo",
  });
  t.same(
    tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name),
    ["frontier", "explain", "check", "status", "report"],
  );
});

t.test("a tool answers as its command does, and those that read write nothing", async (t) => {
  const { call, cli, ticket, writes } = await serve(t);
  ticket({ title: "red\u001b[31m\n::error::x", blockedBy: [1] });
  for (const [name, input, line] of [
    ["frontier", { numbers: [2] }, "frontier 2"],
    ["explain", { number: 2 }, "explain 2"],
    ["check", { text: "1. [ ] numbered" }, "check -"],
  ]) {
    const { text, json, isError } = await call(name, input);
    t.equal(`${text}\n`, (await cli(line, { input: input.text })).stdout);
    t.same(json, (await cli(`${line} --json`, { input: input.text })).json);
    t.equal(isError, false);
  }
  matches(t, await call("check", { text: "-" }), {
    json: { files: [{ findings: [{ reason: "no-criteria" }] }] },
  });
  matches(t, await call("status"), { text: /none is held/, json: { tickets: [] } });
  matches(t, await call("report", { since: "1h" }), { json: { needsYou: [] } });
  t.same(writes(), []);
});

t.test("note, write, renew, release and hand_off", async (t) => {
  const { call, repo, shown, client, ended, heard, github } = await serve(t, { tickets: 2 });
  const { claim } = (await call("next")).json;
  matches(t, await call("note", { claim, text: "-" }), { json: { number: 3 } });
  const stroke = { requestId: "a", actions: [{ op: "comment", issue: 1, body: `Use ${github.token}` }] };
  for (const _ of [1, 2]) matches(t, await call("write", stroke), { isError: false });
  t.equal(repo.issue(1).comments.length, 1);
  matches(t, await call("renew", { claim, ttl: "1h" }), { json: { outcome: "renewed" } });
  matches(t, await call("hand_off", { claim, reason: "Which?" }), { text: "#1 handed-off" });
  const second = (await call("next")).json.claim;
  matches(t, await call("release", { claim: second, dryRun: true }), { isError: false });
  t.same(shown(2), HELD);
  matches(t, await call("release", { claim: second }), { text: "#2 released" });
  await client.close();
  await ended;
  t.same([shown(1), shown(2), heard.logs], [["ready-for-human"], [READY], []]);
  t.notMatch(heard.stderr, /lost/);
});

t.test("a refusal is a tool error with its fix, and holds no secret", async (t) => {
  const { call, cli, github, repo } = await serve(t, { config: { gate: { cap: 1 } }, tickets: 2 });
  const refused = async (name, input, code, text) => {
    const result = await call(name, input);
    matches(t, result, { isError: true, text, json: { error: { code, fix: /\S/ } } });
    t.ok(result.text.endsWith(`fix: ${result.json.error.fix}`));
    t.notOk(JSON.stringify(result).includes(github.token));
  };
  const config = join(cli.cwd, "fleetgate.json");
  const sound = readFileSync(config);
  writeFileSync(config, "{");
  await refused("status", {}, "invalid-config", /fleetgate\.json/);
  writeFileSync(config, sound);
  await refused(
    "pr_open",
    { title: "x", bodyFile: "-" },
    "invalid-input",
    /takes no "bodyFile"\nfix: Use only: title/,
  );
  await refused("release", { claim: "1", force: true }, "invalid-input", /takes no "force"/);
  await refused("hand_off", { claim: "1-a" }, "invalid-input", /needs "reason"/);
  await refused(
    "grade",
    { claim: "1-a", met: "1,2" },
    "invalid-input",
    /"met" cannot be "1,2"\n.*a list, each item a whole number/,
  );
  await refused("explain", { number: github.token }, "invalid-input", /"number" cannot be/);
  await refused(
    "write",
    { requestId: "a", actions: [{ op: "coment" }] },
    "invalid-input",
    /Did you mean "comment"/,
  );
  await refused("write", { requestId: "", actions: [] }, "invalid-input", /"requestId" cannot be ""/);
  await refused("pr_open", { title: "x" }, "invalid-input", /"head" is missing\nfix: Name the Claim/);
  await refused("renew", { claim: "1-abc" }, "claim-lost", /is lost/);
  await call("next");
  await refused("next", {}, "gate-closed", /^error: The Gate is closed: .* of a cap of 1.*\nfix: .*$/);
  await cli("pause");
  await refused("next", {}, "paused", /paused/);
  t.equal(repo.issue(2).labels[0], READY);
});

t.test("a Claim is kept alive, and its loss is told", async (t) => {
  const { call, leaseOf, repo, heard } = await serve(t);
  const { claim } = (await call("next", { ttl: "6s" })).json;
  const { expiresAt } = leaseOf(1);
  await until(() => leaseOf(1).expiresAt > expiresAt);
  repo.issue(1).state = "closed";
  await until(() => heard.logs.length > 0);
  matches(t, heard.logs, [new RegExp(`^The Claim ${claim} is lost: .*Stop work`)]);
  matches(t, await call("frontier"), { text: /^The Claim .* is lost/, json: { lostClaims: [{ claim }] } });
  t.equal((await call("frontier")).json.lostClaims, undefined);
});

for (const how of ["stdin", "SIGTERM", "SIGINT"]) {
  t.test(
    `leaving by ${how} gives back a Claim with no pull request, and delivers one that has one`,
    async (t) => {
      const { call, client, transport, ended, repo, shown, leaseOf, cli, heard } = await serve(t, {
        tickets: 2,
        args: ["--json"],
      });
      await call("next");
      await call("next");
      repo.push("fleetgate/2", { by: "fleet", files: { a: "ours" } });
      await cli("pr open --head fleetgate/2 --title Work");
      if (how === "stdin") await client.close();
      else process.kill(transport.pid, how);
      await ended;
      t.same([shown(1), leaseOf(1)], [[READY], undefined]);
      t.same([shown(2), leaseOf(2).phase], [HELD, "delivered"]);
      t.same(heard.errors, []);
    },
  );
}

t.test("a Release that waits for the pace outlives a server that its client kills", async (t) => {
  const { call, transport, ended, shown, leaseOf } = await serve(t, { config: { pace: { gap: "3s" } } });
  await call("next");
  process.kill(transport.pid, "SIGTERM");
  await until(() => leaseOf(1).phase === "releasing");
  process.kill(transport.pid, "SIGKILL");
  await ended;
  t.same([shown(1), leaseOf(1)], [[READY], undefined]);
});

t.test("Rework that is left undone is given back with its review unanswered", async (t) => {
  const { call, client, ended, repo, cli } = await serve(t);
  const { claim } = (await call("next")).json;
  repo.push("fleetgate/1", { by: "fleet", files: { a: "ours" } });
  await call("pr_open", { claim, title: "Work" });
  repo.openThread(2, "Why not eggs?", { path: "a", line: 1 });
  matches(t, await call("next"), { json: { rework: [{ kind: "review" }] } });
  await client.close();
  await ended;
  matches(t, (await cli("next --json")).json, { brief: /Why not eggs\?/ });
});

t.test("a Claim whose pull request is on its way when the client leaves is delivered", async (t) => {
  const { call, client, transport, ended, repo, github, leaseOf } = await serve(t);
  const { claim } = (await call("next")).json;
  repo.push("fleetgate/1", { by: "fleet", files: { a: "ours" } });
  async function fault(_, proceed) {
    process.kill(transport.pid, "SIGTERM");
    await client.ping({ timeout: 1000 }).catch(() => {});
    return proceed();
  }
  github.inject({ when: isWrite, fault });
  await call("pr_open", { claim, title: "Work" }).catch(() => {});
  await ended;
  t.same([repo.pullRequest(2).state, leaseOf(1)?.phase], ["open", "delivered"]);
});

t.test("a wait sends progress, and once cancelled claims nothing", async (t) => {
  const { call, ticket, client, ended, writes } = await serve(t, { tickets: 0 });
  const cancel = new AbortController();
  const told = [];
  const onprogress = (progress) => told.push(progress) && cancel.abort();
  await t.rejects(call("next", { wait: true }, { signal: cancel.signal, onprogress }));
  matches(t, told, [{ progress: 1, message: "waiting" }]);
  ticket();
  matches(t, await call("frontier"), { json: { frontier: [{ number: 1 }] } });
  await client.close();
  await ended;
  t.same(writes(), []);
});

t.test("a next that is cancelled as it writes leaves no Claim", async (t) => {
  const { call, github, shown, leaseOf } = await serve(t);
  const cancel = new AbortController();
  async function fault(_, proceed) {
    cancel.abort();
    await call("check", { text: "The server has heard of it once this is answered." });
    return proceed();
  }
  github.inject({ when: isWrite, fault });
  await t.rejects(call("next", {}, { signal: cancel.signal }));
  await until(() => !leaseOf(1));
  t.same(shown(1), [READY]);
});

t.test("a cancellation that crosses the answer of next gives its Claim back", async (t) => {
  const { call, transport, shown, leaseOf } = await serve(t);
  const sent = t.capture(transport, "send", transport.send);
  await call("next");
  const [{ id }] = sent.args()[0];
  await transport.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
  await until(() => !leaseOf(1));
  t.same(shown(1), [READY]);
});

t.test("a Claim in another repository is acted on there", async (t) => {
  const { call, client, ended, github } = await serve(t);
  const docs = github.addRepo("acme/docs");
  docs.addIssue({ body: "- [ ] it works", labels: [READY] });
  const { claim } = (await call("next", { repo: "acme/docs" })).json;
  matches(t, await call("grade", { claim, met: [1] }), { isError: false });
  await client.close();
  await ended;
  t.same(docs.issue(1).labels, [READY]);
});

t.test("calls share one fleet, and each keeps its own repository", async (t) => {
  const { call, github } = await serve(t, { tickets: 2 });
  await call("next");
  await call("next");
  t.equal(github.requests.filter(({ operation }) => operation === "Repository").length, 1);

  const docs = github.addRepo("acme/docs");
  docs.addIssue({ title: "In docs", body: "- [ ] it works", labels: [READY] });
  const repo = "acme/docs";
  matches(t, await call("frontier", { repo }), { json: { frontier: [{ repo, title: "In docs" }] } });
  matches(t, await call("explain", { number: 1, repo }), { json: { title: "In docs" } });
  for (const name of ["status", "report"]) matches(t, await call(name, { repo }), { json: { repo } });
  matches(t, await call("note", { text: "Found", repo }), { json: { url: /acme\/docs/ } });
  const actions = [{ op: "comment", issue: 1, body: "Hello" }];
  matches(t, await call("write", { requestId: "a", actions, repo }), {
    json: { results: [{ url: /acme\/docs/ }] },
  });
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { COMMANDS } from "../../lib/cli/commands.ts";
import { BIN, serveWorld, start } from "../support/cli.js";
import { matches } from "../support/match.js";

t.test("frontier prints plain text in a pipe, and titles stay text", async (t) => {
  const { ticket, host } = await serveWorld(t);
  ticket({ title: "red\u001b[31m\n::error::x" });
  ticket({ blockedBy: [1] });
  ticket({ assignees: ["fleet"] });
  const cli = host({ env: { CI: "true" } });
  t.same((await cli("frontier")).stdout.split("\n"), [
    "1 Ticket can be taken, best first",
    "#1  1 criterion  chain of 1  red\ufffd[31m ::error::x",
    "",
    "skipped #2 blocked  waits for #1",
    "",
  ]);
  matches(t, (await cli("frontier --json")).json, {
    frontier: [{ number: 1, criteria: [{ text: "it works" }] }],
  });
  matches(t, (await cli("explain #2")).stdout, /└─ #1 \[takeable\].*\n\nWhat can move now: #1/);
});

t.test("an empty Frontier says why, and what would open it", async (t) => {
  const { ticket, host } = await serveWorld(t);
  matches(t, (await host()("frontier")).stdout, /no open issue carries/);
  ticket({ body: "" });
  ticket({ blockedBy: [1] });
  matches(t, (await host()("frontier")).stdout, /1 no-criteria and 1 blocked.\nStart with #1/);
});

t.test("check reads files and stdin with no token, and exits 1 on findings", async (t) => {
  const cli = (await serveWorld(t)).host({ env: { GH_TOKEN: "", GH_REPO: "" } });
  writeFileSync(join(cli.cwd, "good.md"), "\ufeff- [ ] one\r\n\r\nBlocked by: #14\r\n");
  const good = await cli("check good.md --json");
  t.same(
    [good.status, good.json.files],
    [0, [{ path: "good.md", criteria: [{ text: "one", line: 1 }], blockedBy: [14], findings: [] }]],
  );
  matches(t, await cli("check -", { input: "Intro\n\n1. [ ] one" }), {
    status: 1,
    stdout: /^-:3: no-criteria/,
  });
});

t.test("standard input may be slow to arrive", async (t) => {
  const { cwd, env } = (await serveWorld(t)).host();
  const pipeline = `(sleep 0.5; echo '- [ ] late') | "${process.execPath}" "${BIN}" check -`;
  matches(t, await start("sh", ["-c", pipeline], { cwd, env }), { status: 0, stdout: /ok, 1 criterion/ });
});

t.test("bad input gets one message, its fix and its exit code", async (t) => {
  const { host } = await serveWorld(t);
  const old = await serveWorld(t, { dependencies: false });
  old.ticket();
  for (const [cli, args, status, code] of [
    [host({ env: { GH_TOKEN: "" } }), "frontier", 3, "no-token"],
    [host({ env: { GH_TOKEN: "ghp_secret" } }), "frontier", 3, "bad-token"],
    [host({ env: { GH_TOKEN: "ghp_secret\nmore" } }), "frontier", 3, "no-token"],
    [host({ env: { GH_REPO: "" } }), "frontier", 3, "no-repository"],
    [host(), "frontier -R acme/nothing", 3, "no-repository"],
    [host(), "explain 1 -R acme/nothing", 3, "no-repository"],
    [host(), "frontier -R nonsense", 2, "invalid-input"],
    [host(), "explain twelve", 2, "invalid-input"],
    [host(), "frontir", 2, "invalid-input"],
    [host(), "check missing.md", 2, "invalid-input"],
    [host({ config: { lables: {} } }), "frontier", 2, "invalid-config"],
    [old.host(), "frontier", 5, "unsupported-server"],
  ]) {
    const [text, json] = await Promise.all([cli(args), cli(`${args} --json`)]);
    matches(t, text, { status, stdout: /^$/, stderr: /^error: .+\nfix: .+\n$/ }, args);
    matches(t, json.json, { error: { code, message: String, fix: String } }, code);
    t.notMatch(text.stderr + json.stdout, "ghp_secret");
  }
});

t.test("requests go through HTTP_PROXY", async (t) => {
  const { ticket, host, url } = await serveWorld(t);
  ticket();
  const cli = host({ env: { GITHUB_API_URL: "", GH_HOST: "github.localhost", HTTP_PROXY: url } });
  t.equal((await cli("frontier --json")).json.frontier.length, 1);
});

t.test("every command has help with an example", async (t) => {
  const cli = (await serveWorld(t)).host();
  for (const { name } of Object.values(COMMANDS).flat()) {
    matches(t, await cli(`${name} --help`), {
      status: 0,
      stdout: new RegExp(`Examples:\n  fleetgate ${name}`),
    });
  }
});

t.test("check notes a miswritten box beside real criteria, and still passes", async (t) => {
  const cli = (await serveWorld(t)).host();
  matches(t, await cli("check -", { input: "- [ ] one\n\n-\u00a0[ ] two\n" }), {
    status: 0,
    stdout: /ok, 1 criterion\n-:3: note: not a criterion: .*two\n {2}fix: .*ordinary space/,
  });
});

t.test("next warns also when it claims nothing, and only once", async (t) => {
  const { ticket, host, repo } = await serveWorld(t);
  ticket({ body: "" });
  const cli = host({ config: { pace: { gap: "1ms" }, claims: { settle: "0s" } } });
  await cli("next --dry-run");
  t.equal(repo.issue(1).comments.length, 0);
  for (const _ of [1, 2]) t.same([(await cli("next")).status, repo.issue(1).comments.length], [1, 1]);
});

t.test("an empty Frontier names the configured ready label", async (t) => {
  const cli = (await serveWorld(t)).host({ config: { labels: { "ready-for-agent": "agent-ok" } } });
  await cli("init");
  for (const line of ["frontier", "next", "run -- true"]) {
    const [first] = (await cli(line)).stdout.split("\n");
    t.equal(first, "Nothing to take: no open issue carries the agent-ok label and is free.", line);
  }
});

t.test("an issue may be named by its URL", async (t) => {
  const { ticket, host, url, github } = await serveWorld(t);
  ticket();
  ticket();
  github.addRepo("acme/api").addIssue({ title: "In the API" });
  const cli = host({ config: { claims: { settle: "0s" } } });
  const second = `${url}/Acme/Shop/issues/2`;
  for (const line of [
    "explain %",
    "frontier %",
    "guard %",
    "graph %",
    "next % --dry-run",
    "run % --dry-run -- true",
  ]) {
    const [byUrl, byNumber] = await Promise.all([second, "2"].map((issue) => cli(line.replace("%", issue))));
    t.same([byUrl.status, byUrl.stdout], [byNumber.status, byNumber.stdout], line);
  }
  for (const issue of [`${url}/acme/api/issues/1#issuecomment-5`, "acme/api#1"])
    t.same((await cli(`explain ${issue} --json`)).json, (await cli("explain 1 -R acme/api --json")).json);

  const refusal = async (line) => (await cli(`${line} --json`)).json.error.message;
  for (const line of ["next", "release --force", "explain -R acme/shop"])
    t.equal(
      await refusal(`${line} ${url}/acme/api/issues/1`),
      "acme/api#1 is not in acme/shop, which this command works on",
    );
  t.equal(
    await refusal("explain https://git.corp.test/acme/shop/issues/1"),
    `acme/shop#1 is on git.corp.test, and this command works on ${new URL(url).host}`,
  );
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { RATE_LIMITS } from "../../lib/sandbox/mod.ts";
import { BIN, serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";
import { creates, isWrite } from "../support/world.js";

const config = { pace: { gap: "5ms", batchGap: "10ms", maxWait: "10s" } };
const input = (actions) => ({ input: JSON.stringify({ actions }) });

t.test("write prints its id first, and reports each action even when it fails", async (t) => {
  const cli = (await serveWorld(t)).host({ config });
  const actions = [...creates(1), { op: "comment", issue: 99, body: "x" }, ...creates(1)];
  matches(t, await cli("write -", input(actions)), {
    status: 5,
    stderr: /^requestId \w{16}: 3 writes\n/,
    stdout:
      /1\. +issue_create +done +http.*\n2\. +comment +failed +#99\n3\. +issue_create +not-run\nTo resume/,
  });
  matches(t, (await cli("write - --json", input(actions))).json, {
    results: [{ status: "done", number: 2 }, { status: "failed" }, { status: "not-run" }],
    error: { code: "github-refused" },
  });
  matches(t, await cli("write -", { input: "{" }), { status: 2, stderr: /not valid JSON/ });
});

t.test("--dry-run prints the timetable and sends no write", async (t) => {
  const { host, writes } = await serveWorld(t);
  matches(
    t,
    (await host()("write - --dry-run", input(creates(5)))).stdout,
    /\+1m 30s +4\. +issue_create +batch\n.*\nDry run: 5 writes in 2m/,
  );
  t.same(writes(), []);
});

t.test("each rate-limit reply stops a second process before it sends anything", async (t) => {
  for (const [name, { api, reply }] of Object.entries(RATE_LIMITS)) {
    const { github, repo, host } = await serveWorld(t);
    repo.addPullRequest({ draft: true });
    const cli = host({ config });
    github.inject({ when: isWrite, fault: () => replyOf(reply(Date.now(), 300)) });
    t.equal(
      (await cli("write -", input(api === "rest" ? creates(1) : [{ op: "pr_ready", pr: 1 }]))).status,
      10,
    );
    const before = github.requests.length;
    matches(t, await cli("write -", input(creates(1))), { status: 10, stderr: /Come back at/ }, name);
    t.equal(github.requests.length, before);
  }
});

const replyOf = ({ status, body, headers }) => Response.json(body ?? {}, { status, headers });

t.test("pace exec counts the command, passes its status on, and lets it call fleetgate", async (t) => {
  const cli = (await serveWorld(t)).host({ config });
  const node = (...args) => ["pace", "exec", "--content", "--", process.execPath, ...args];
  matches(t, await cli(node(BIN, "write", "-"), input(creates(1))), { status: 0, stdout: /done/ });
  matches(t, await cli(node("-e", "process.exit(7)")), { status: 7 });
  matches(t, await cli("pace exec -- no-such-program"), { status: 2 });
  matches(t, (await cli("pace status --json")).json, {
    identity: "fleet",
    reach: "host",
    lastHour: 3,
    stoppedUntil: null,
  });
  await cli(node("-e", "console.error('GraphQL: was submitted too quickly'); process.exit(1)"));
  matches(t, (await cli("pace status")).stdout, /stopped +by GitHub until/);
});

t.test("init is safe to repeat, and keeps a changed file unless forced", async (t) => {
  const { github, host, writes } = await serveWorld(t);
  const repo = github.addRepo("acme/new", { labels: ["WontFix"] });
  const cli = host({ config, env: { GH_REPO: "acme/new" } });
  const path = join(cli.cwd, "docs/agents/pipeline-conventions.md");
  await cli("init --dry-run");
  t.same(writes(), []);
  matches(t, (await cli("init --json")).json.files, [{ status: "created" }]);
  matches(t, (await cli("init --json")).json.files, [{ status: "unchanged" }]);
  t.same([writes().filter(({ write }) => write).length, repo.labels.size], [5, 6]);
  writeFileSync(path, "ours");
  matches(t, (await cli("init")).stdout, /kept .*--force/);
  t.equal(readFileSync(path, "utf8"), "ours");
  await cli("init --force");
  matches(t, readFileSync(path, "utf8"), /^# Pipeline conventions/);
});

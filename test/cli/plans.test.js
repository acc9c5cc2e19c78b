import { setTimeout } from "node:timers/promises";
import t from "tap";
import { serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";
import { addTicketFile, writePlan } from "../support/plans.js";

const config = { pace: { gap: "5ms", batchGap: "5ms" }, claims: { settle: "0s" } };

t.test("check, graph, publish, and the graph of the Spec", async (t) => {
  const cli = (await serveWorld(t)).host({ config });
  const dir = writePlan([[], [1], [1], [3]]);
  matches(t, await cli(["check", dir]), {
    status: 0,
    stdout: /04-step.md: ok, 1 criterion, blocked by file 3/,
  });
  t.same((await cli(["graph", dir])).stdout.split("\n"), [
    "* 01 [takeable] Step 1",
    "├─ 02 [blocked] Step 2",
    "└─ * 03 [blocked] Step 3",
    "   └─ * 04 [blocked] Step 4",
    "",
    "* Critical path: 01 → 03 → 04",
    "",
  ]);
  matches(
    t,
    (await cli(["publish", dir, "--dry-run"])).stdout,
    /create +04-step.md +Step 4 +\(ready-for-agent; blocked by 03-step.md\)\nDry run: 16 writes in/,
  );
  matches(t, (await cli(["publish", dir, "--json"])).json, {
    spec: 1,
    tickets: [
      { path: /01-step.md$/, number: 2, label: "ready-for-agent" },
      { number: 3 },
      { number: 4 },
      { number: 5 },
    ],
  });
  await cli("next");
  for (const line of ["graph 1 --json", "graph --json"]) {
    matches(t, (await cli(line)).json, {
      nodes: [
        { ref: "#2", state: "claimed" },
        ...["#3", "#4", "#5"].map((ref) => ({ ref, state: "blocked" })),
      ],
      criticalPath: ["#2", "#4", "#5"],
    });
  }
});

t.test("titles stay text, a cycle is drawn and named, and findings are annotations in Actions", async (t) => {
  const cli = (await serveWorld(t)).host({ env: { GH_TOKEN: "" } });
  const dir = writePlan([[2], [1], []]);
  addTicketFile(dir, 3, [], 'Say "hi"] --> x[<b>``` \u001b[2J');
  matches(
    t,
    (await cli(["graph", dir, "--mermaid"])).stdout,
    /n2\["03 Say #34;hi#34;#93; #45;#45;#62; x#91;#60;b#62;#96;#96;#96; {2}#91;2J<br>/,
  );
  matches(t, (await cli(["graph", dir])).stdout, /\ufffd\[2J\n.*01 \[[\s\S]*Cycle: 01 → 02 → 01/);
  matches(t, await cli(["check", dir], { env: { GITHUB_ACTIONS: "true" } }), {
    status: 1,
    stdout: /^::error file=.*-step.md,line=9,title=cycle::/,
  });
});

t.test("Ctrl-C frees the plan's lease, so that publishing again does not wait", async (t) => {
  const { host, repo, board } = await serveWorld(t);
  const running = host()(["publish", writePlan([[], [1]])]);
  while (repo.items.size === 0) await setTimeout(20);
  running.child.kill("SIGINT");
  matches(t, await running, { status: 130, stdout: /Publishing again finishes/ });
  t.same(board().locks, []);
});

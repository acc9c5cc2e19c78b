import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { BIN, serveWorld, start } from "../support/cli.js";
import { matches } from "../support/match.js";
import { needs, onStores, REAL_GIT } from "../support/programs.js";
import { scratch, times } from "../support/world.js";

const config = { pace: { gap: "10ms" }, gate: { cap: 20 } };

onStores(
  t,
  "16 processes race for 8 Tickets",
  ["github", REAL_GIT, "file", "redis"],
  async (t, env, _, served) => {
    const { ticket, host, shown } = await serveWorld(t, { latency: { requestMs: 40 }, ...served });
    times(8, () => ticket());
    const ended = await Promise.all(times(16, () => host({ config, env })("next --json")));
    t.same(ended.map(({ status }) => status).sort(), [...Array(8).fill(0), ...Array(8).fill(1)]);
    t.same(
      ended.flatMap(({ json }) => json.ticket?.number ?? []).sort(),
      times(8, (i) => i + 1),
    );
    t.same(
      times(8, (i) => shown(i + 1)),
      Array(8).fill(["in-progress", "@fleet"]),
    );
  },
);

t.test("the shell loop in the docs drains the Frontier", needs("jq"), async (t) => {
  const { ticket, repo, host, shown } = await serveWorld(t);
  ticket({ title: "Easy" });
  ticket({ title: "Hard" });
  const bin = scratch();
  const programs = {
    fleetgate: `exec "${process.execPath}" "${BIN}" "$@"`,
    "my-agent": `grep -q '^# Easy' && printf '{"actions":[{"op":"pr_create","title":"Easy","head":"fleetgate/1"}]}' | fleetgate write -`,
  };
  for (const [name, line] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`);
    chmodSync(join(bin, name), 0o755);
  }
  const [, loop] = /## An agent's loop[\s\S]*?```sh\n([\s\S]*?)```/.exec(
    readFileSync("docs/claims.md", "utf8"),
  );
  const cli = host({ config, env: { PATH: `${bin}:${process.env.PATH}` } });
  matches(t, await start("sh", ["-c", loop], { cwd: cli.cwd, env: cli.env }), { status: 0 });
  matches(t, (await cli("status")).stdout, /#1 +in-review .*pull request #3.*\n +#2 +cooling-down/s);
  repo.merge(3);
  matches(
    t,
    [(await cli("sweep")).stdout, repo.issue(1).state, shown(2)],
    ["#1 merged\n", "closed", ["ready-for-agent"]],
  );
});

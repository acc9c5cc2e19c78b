import assert from "node:assert";
import { serveWorld } from "../support/cli.js";
import { times } from "../support/world.js";
import { round, scoped, timed } from "./measure.js";

await scoped(async (t) => {
  const { github, repo, ticket, host, writes } = await serveWorld(t, {
    latency: { requestMs: 50, connectionMs: 2 },
  });
  times(8, () => ticket());
  times(5, (i) => repo.addPullRequest({ head: `old-${i}` }));
  const rows = [];
  for (const command of ["gate", "pr open --head new --title New", "next"]) {
    const ms = await timed(async () => {
      github.requests.length = 0;
      assert.equal((await host()(command)).status, 11);
    }, 5);
    rows.push({
      "at a closed Gate": command,
      ms: round(ms, 0),
      requests: github.requests.length,
      writes: writes().length,
    });
  }
  console.table(rows);
});

import assert from "node:assert";
import { createWorld, times } from "../support/world.js";
import { printTable } from "./measure.js";

const { github, repo, ticket, worker, writes } = createWorld();
times(8, () => ticket());
times(5, (i) => repo.addPullRequest({ head: `old-${i}` }));

const REFUSALS = {
  "`gate`": async (fleet) => assert.equal((await fleet.gate()).open, false),
  "`pr open`": (fleet) =>
    assert.rejects(fleet.pr.open({ head: "new", title: "New" }), { code: "gate-closed" }),
  "`next`": async (fleet) => assert.equal((await fleet.next()).gate.open, false),
};

const rows = [];
for (const [Command, refuse] of Object.entries(REFUSALS)) {
  github.requests.length = 0;
  await refuse(worker());
  rows.push({ Command, Requests: github.requests.length, Writes: writes().length });
}
printTable(rows);

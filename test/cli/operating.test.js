import fs from "node:fs";
import t from "tap";
import { git } from "../support/checkout.js";
import { DELIVER, prepare } from "../support/job.js";
import { matches } from "../support/match.js";
import { needs } from "../support/programs.js";

t.test("next and run exit 13 during a pause, and release says its result once", async (t) => {
  const { cli } = await prepare(t);
  matches(t, await cli(["pause", "--reason", "release day"]), { stdout: /is paused by fleet: release day/ });
  const next = await cli("next --json");
  matches(t, next, { status: 13, json: { paused: { reason: "release day" }, error: { code: "paused" } } });
  matches(t, await cli("run -- true"), { status: 13, stdout: /the fleet is paused by fleet: release day/ });
  matches(t, await cli("resume"), { status: 0, stdout: "The fleet is resumed.\n" });
  const released = await cli(["release", (await cli("next --json")).json.claim]);
  t.strictSame((released.stdout + released.stderr).match(/#1 released/g), ["#1 released"]);
});

t.test("the manual's script reports what Claude Code says that it cost", needs("jq"), async (t) => {
  const { cli, agent, ticket, out } = await prepare(t);
  const page = fs.readFileSync(new URL("../../docs/runs.md", import.meta.url), "utf8");
  const [recipe] = page.match(/^result=\$\(claude[^`]+/m);
  const claude = `#!/bin/sh\n(${DELIVER}) >&2\necho '{"total_cost_usd":1.5}'\n`;
  fs.writeFileSync(`${out}/claude`, claude, { mode: 0o755 });
  ticket();
  const run = await cli(["run", "--max-cost", "1.25", "--", agent(`set +e; PATH=$OUT:$PATH\n${recipe}`)]);
  matches(t, run, { status: 0, stdout: /1 Ticket: 1 delivered, for \$1\.50[\s\S]*reached --max-cost/ });
});

t.test("a limit in the last output costs no attempt, and a huge usage file is not read", async (t) => {
  const { cli, agent } = await prepare(t);
  const limited = agent('seq 9999 > "$FLEETGATE_USAGE"; echo "Credit balance is too low" >&2; exit 1');
  matches(t, await cli(["run", "--", limited]), {
    status: 0,
    stdout: /released.*\n {2}the agent is at its usage limit: Credit balance is too low\nWound down/,
    stderr: /not a file of at most 4096 bytes/,
  });
  matches(t, (await cli("run --json -- false")).json.tickets, [{ outcome: "failed", attempt: 1 }]);
});

t.test("a failed setup names its log", async (t) => {
  const { cli } = await prepare(t);
  const { error } = (await cli(["run", "--json", "--setup", "echo broken; false", "--", "true"])).json;
  t.equal(fs.readFileSync(error.fix.split(" See ")[1], "utf8"), "broken\n");
});

t.test("a Ticket that a person's branch keeps from starting is no attempt, and exits 1", async (t) => {
  const { cli } = await prepare(t);
  git(cli.cwd, "branch", "fleetgate/1");
  matches(t, await cli("run -- true"), { status: 1, stdout: /\n {2}not started: / });
});

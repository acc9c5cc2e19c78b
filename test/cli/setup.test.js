import fs from "node:fs";
import { join } from "node:path";
import t from "tap";
import { createFleet } from "../../mod.ts";
import { DELIVER, outcomes, prepare } from "../support/job.js";
import { READY } from "../support/world.js";

t.test("--setup prepares the worktree from the checkout, and wins over run.setup", async (t) => {
  const { cli, agent, saw, out } = await prepare(t, { run: { setup: "touch $OUT/config" } });
  fs.writeFileSync(join(cli.cwd, ".env"), "A=1");
  fs.mkdirSync(join(cli.cwd, "deep"));
  const run = await cli(
    [
      "run",
      "--json",
      "--setup",
      'cp "$FLEETGATE_CHECKOUT/.env" .',
      "--",
      agent(`cp .env $OUT/env; ${DELIVER}`),
    ],
    { cwd: join(cli.cwd, "deep") },
  );
  t.same([outcomes(run), saw("env"), fs.readdirSync(out)], [["delivered"], "A=1", ["env"]]);
});

t.test("run.setup is started by a real Run alone", async (t) => {
  const { cli, agent, saw, out, ticket } = await prepare(t, {
    run: { setup: "echo $FLEETGATE_TICKET >> $OUT/setup" },
  });
  for (const line of ["run --dry-run -- true", "frontier", "explain 1", "status", "next --dry-run"])
    t.equal((await cli(line)).status, 0, line);
  t.same(fs.readdirSync(out), []);
  await cli(["run", "--", agent(DELIVER)]);
  t.equal(saw("setup"), "1");
  const { number } = ticket();
  await createFleet({ cwd: cli.cwd, env: cli.env }).run({ numbers: [number], work: async () => 75 });
  t.equal(saw("setup"), `1\n${number}`, "and by a program's Run");
});

for (const [role, line, why] of [
  ["setup", "./absent", "was not found (status 127)"],
  ["verify", "./absent", "was not found (status 127)"],
  ["verify", "/dev/null", "is not executable (status 126)"],
]) {
  t.test(`--${role} ${line} stops the Run, and charges no Ticket`, async (t) => {
    const { cli, agent, shown, repo } = await prepare(t, { claims: { settle: "0s", attempts: 1 } });
    const { status, json } = await cli(["run", "--json", `--${role}`, line, "--", agent(DELIVER)]);
    t.equal(status, 2);
    t.hasStrict(json, {
      error: { message: `The ${role} command could not start: a program that it names ${why}` },
      cannotStart: true,
    });
    t.notOk(shown(1).includes("ready-for-human"), "its one attempt is not spent");
    if (role === "setup") t.same([shown(1), repo.issue(1).comments], [[READY], []]);
  });
}

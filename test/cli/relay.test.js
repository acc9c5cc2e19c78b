import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { parse } from "yaml";
import { BUDGET_MS, ORDINARY_CEILING_MS } from "../../lib/core/pace/budget.ts";
import { serveWorld, start } from "../support/cli.js";
import { matches } from "../support/match.js";
import { needs } from "../support/programs.js";
import { PINNED } from "../support/relay.js";
import { creates, scratch } from "../support/world.js";

const PATH = ".github/workflows/fleetgate-relay.yml";

async function installed(t, flags = "") {
  const world = await serveWorld(t);
  const cli = world.host({ env: { GH_TOKEN: "", GH_REPO: "" } });
  const { stdout } = await cli(`relay install --package ${PINNED}${flags}`);
  return { ...world, cli, stdout, text: readFileSync(join(cli.cwd, PATH), "utf8") };
}

t.test("install works offline, and its timeout is the budget's", async (t) => {
  const { text, stdout, github } = await installed(t);
  const { jobs, permissions } = parse(text);
  t.equal(jobs.execute["timeout-minutes"] * 60_000, BUDGET_MS + ORDINARY_CEILING_MS);
  t.same([permissions, github.requests], [{ contents: "read" }, []]);
  t.notMatch(JSON.stringify(jobs), "github.event", "no payload text reaches a step");
  matches(t, stdout, /It installs git\+https[\s\S]*FLEETGATE_TOKEN.*Actions: read/);
});

t.test("the workflow installs a git commit, and never a name from a registry", async (t) => {
  const cli = (await serveWorld(t)).host();
  const lock = (entry) =>
    writeFileSync(
      join(cli.cwd, "package-lock.json"),
      JSON.stringify({ packages: { "node_modules/fleetgate": entry } }),
    );
  const refused = { status: 2, stderr: /--package "git\+https/ };
  matches(t, await cli("relay install"), refused, "no lock file");
  for (const name of ["fleetgate@0.1.0", "@acme/fleetgate@0.1.0", PINNED.replace(/#.*/, "#main")])
    matches(t, await cli(`relay install --package ${name}`), refused, name);
  for (const resolved of ["../fleetgate", "https://example.com/fleetgate-0.1.0.tgz"]) {
    lock({ resolved });
    matches(t, await cli("relay install"), refused, resolved);
  }
  t.notOk(existsSync(join(cli.cwd, PATH)));

  lock({ resolved: PINNED.replace("https://", "ssh://git@") });
  matches(t, (await cli("relay install --json")).json, { package: PINNED, files: [{ status: "created" }] });
  writeFileSync(join(cli.cwd, PATH), "PACKAGE: fleetgate@0.1.0");
  matches(t, (await cli("relay install")).stdout, /^kept.*--force.*\nOnce replaced, it installs git/);
});

t.test("actionlint passes the workflows, but for the queue key", needs("actionlint"), async (t) => {
  const [, nightly] = /```yaml\n([\s\S]*?)```/.exec(readFileSync("docs/runs.md", "utf8"));
  for (const input of [
    (await installed(t)).text,
    (await installed(t, " --app --senders a,b[bot] --repos a/b")).text,
    nightly,
  ]) {
    matches(t, await start("actionlint", ["-ignore", 'unexpected key "queue"', "-"], { input }), {
      status: 0,
      stdout: /^$/,
    });
  }
});

t.test("through the built CLI at both ends, with a summary even for a refusal", async (t) => {
  const { text, github, repo, host } = await installed(t);
  const summary = join(scratch(), "summary.md");
  const config = { pace: { gap: "5ms" } };
  async function runner({ event, env, print }) {
    const GITHUB_EVENT_PATH = join(scratch(), "event.json");
    writeFileSync(GITHUB_EVENT_PATH, JSON.stringify(event));
    const { stdout, status } = await host({
      config,
      env: { ...env, GITHUB_EVENT_PATH, GITHUB_STEP_SUMMARY: summary },
    })("relay execute");
    stdout.split("\n").forEach(print);
    return status;
  }
  repo.installWorkflow(PATH, text, runner, { secrets: { FLEETGATE_TOKEN: github.token }, startDelayMs: 0 });
  const send = (actions) =>
    host({ config, env: { GH_TOKEN: github.addToken("maintainer") } })("write - --relay", {
      input: JSON.stringify({ actions }),
    });

  matches(t, await send(creates(2)), {
    status: 0,
    stdout: /2\. +issue_create +done +http/,
    stderr: /waiting up to 5 min/,
  });
  matches(t, await send(creates(1, { repo: "acme/other" })), {
    status: 4,
    stdout: /not-run/,
    stderr: /error: The Relay refused maintainer/,
  });
  matches(
    t,
    readFileSync(summary, "utf8"),
    /fleetgate: done[\s\S]*\| 2 \| issue_create \| done[\s\S]*fleetgate: stopped[\s\S]*\n {4}The Relay refused/,
  );
});

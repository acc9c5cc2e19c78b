import fs from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import manifest from "../../package.json" with { type: "json" };
import { git } from "../support/checkout.js";
import { start } from "../support/cli.js";
import { DELIVER, outcomes, prepare, RUNTIMES } from "../support/job.js";
import { HOUR, REPO, scratch } from "../support/world.js";

const MIB = 2 ** 20;

t.test("nothing in an agent's environment leads it to the person's checkout", async (t) => {
  const { cli, agent, saw, remote } = await prepare(t);
  const { cwd } = cli;
  fs.mkdirSync(join(cwd, "src"));
  fs.writeFileSync(join(cwd, "src/a.py"), "");
  git(cwd, "add", "src");
  git(cwd, "commit", "-m", "Add a source");
  git(cwd, "push", "origin", "HEAD:main");
  fs.writeFileSync(join(cwd, "key.json"), "");
  const link = join(scratch(), "link");
  fs.symlinkSync(cwd, link);
  const main = git(remote, "rev-parse", "main");
  const removed = {
    OLDPWD: cwd,
    GIT_DIR: join(cwd, ".git"),
    GIT_WORK_TREE: cwd,
    GIT_INDEX_FILE: join(cwd, ".git/index"),
    npm_config_local_prefix: cwd,
    npm_package_json: join(cwd, "package.json"),
    DIRENV_DIR: `-${cwd}`,
    FLEETGATE_CHECKOUT: cwd,
  };
  const kept = { KEY_FILE: join(cwd, "key.json"), npm_config_loglevel: "warn", SITE: "https://a.test:1/" };
  const moved = { PWD: cwd, INIT_CWD: cwd, GITHUB_WORKSPACE: dirname(cwd), MY_PROJECT: link };
  // Not a shell, which would correct PWD by itself.
  const program = `fs.writeFileSync(process.env.OUT + "/env", JSON.stringify({ ...process.env, cwd: process.cwd() }));
    child_process.execFileSync(process.argv[1], { cwd: process.env.PWD });`;
  const run = await cli(["run", "--json", "--", process.execPath, "-e", program, agent(DELIVER)], {
    env: { ...removed, ...kept, ...moved, PYTHONPATH: `/usr:${cwd}/src` },
  });
  t.same(outcomes(run), ["delivered"]);
  const seen = JSON.parse(saw("env"));
  t.not(seen.cwd, cwd);
  for (const name of Object.keys(moved)) t.equal(seen[name], seen.cwd, name);
  for (const name of Object.keys(removed)) t.equal(seen[name], undefined, name);
  t.hasStrict(seen, { ...kept, PYTHONPATH: `/usr:${seen.cwd}/src` });
  t.same([git(cwd, "rev-parse", "HEAD"), git(remote, "rev-parse", "main")], [main, main]);
});

t.test("a checkout that is the home folder stays the agent's home", async (t) => {
  const { cli, agent, saw } = await prepare(t);
  const env = { HOME: cli.cwd, MY_PROJECT: cli.cwd };
  await cli(
    ["run", "--", agent('echo "$HOME" > $OUT/home; [ "$MY_PROJECT" = "$PWD" ]; echo moved > $OUT/project')],
    { env },
  );
  t.same([saw("home"), saw("project")], [cli.cwd, "moved"]);
});

t.test("--no-worktrees runs the agent in the checkout, with no setup", async (t) => {
  const { cli, agent, saw, out } = await prepare(t);
  await cli(["run", "--no-worktrees", "--setup", "touch $OUT/setup", "--", agent("pwd > $OUT/cwd")]);
  t.same([saw("cwd"), fs.readdirSync(out)], [cli.cwd, ["cwd"]]);
});

for (const [name, [program, ...args]] of Object.entries(RUNTIMES)) {
  t.test(`on ${name}, the agent finds the Run's fleetgate, and a flood leaves a capped log`, async (t) => {
    const { cli, agent, saw, logs } = await prepare(t);
    const flood = `echo first; head -c ${30 * MIB} /dev/zero
      for _ in $(seq 100); do [ $(wc -c < "\${FLEETGATE_BRIEF%.md}.log") -lt ${10 * MIB} ] && touch $OUT/capped && break; sleep 0.1; done`;
    const work = agent(`fleetgate --version > $OUT/version; ${flood}; ${DELIVER}; echo last`);
    const verify = `head -c ${30 * MIB} /dev/zero; echo; echo '{"met":[1]}'`;
    // Without the folder in which the checkout's host has a fleetgate of its own.
    const run = await start(program, [...args, "run", "--json", "--verify", verify, "--", work], {
      cwd: cli.cwd,
      env: { ...cli.env, PATH: process.env.PATH },
    });
    t.same([outcomes(run), saw("version")], [["delivered"], manifest.version]);
    t.equal(saw("capped"), "", "while the agent still runs");
    const log = fs.readFileSync(run.json.tickets[0].log, "utf8");
    t.same([log.slice(0, 6), log.slice(-5), log.split("was cut out").length], ["first\n", "last\n", 2]);
    for (const file of fs.readdirSync(logs)) t.ok(fs.statSync(join(logs, file)).size <= 10 * MIB, file);
  });
}

t.test("logs go after 14 days, and after one while there is over 1 GiB of them", async (t) => {
  const { cli, logs } = await prepare(t);
  fs.mkdirSync(logs, { recursive: true });
  function leave(name, hours, size = 1) {
    const [path, at] = [join(logs, name), new Date(Date.now() - hours * HOUR)];
    fs.writeFileSync(path, "");
    fs.truncateSync(path, size);
    fs.utimesSync(path, at, at);
  }
  async function afterRun() {
    await cli(["run", "--", "sh", "-c", "exit 75"]);
    return fs.readdirSync(logs).filter((name) => !name.startsWith("1-"));
  }
  for (const name of ["7-a.log", "7-a.md", "7-a.verify.log", "notes.md"]) leave(name, 14 * 24 + 1);
  leave("8-a.log", 14 * 24 - 1);
  t.same(await afterRun(), ["8-a.log", "notes.md"]);
  leave("9-a.log", 23, 1025 * MIB);
  t.same(await afterRun(), ["9-a.log", "notes.md"]);
});

t.test("a server that only GH_REPO names is the agent's server too", async (t) => {
  const { cli, agent, saw, url } = await prepare(t);
  const named = `${new URL(url).host}/${REPO}`;
  await cli(["run", "--", agent("echo $GH_REPO > $OUT/repo")], {
    env: { GH_REPO: named, GH_ENTERPRISE_TOKEN: cli.env.GH_TOKEN },
  });
  t.equal(saw("repo"), named);
});

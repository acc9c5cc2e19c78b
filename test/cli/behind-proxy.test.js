import fs from "node:fs";
import { join, resolve } from "node:path";
import t from "tap";
import { git, IDENTITY, script } from "../support/checkout.js";
import { BIN, serveWorld, start } from "../support/cli.js";
import { DELIVER, outcomes, prepare, RUNTIMES } from "../support/job.js";
import { needs, onStores } from "../support/programs.js";
import { REPO, scratch } from "../support/world.js";

const CONFIG = { pace: { gap: "1ms", batchGap: "1ms" }, claims: { settle: "0s" } };
const STORES = ["github", "file", "redis"];

/** `api METHOD PATH [BODY]` is a client that knows nothing of fleetgate. It fails if it is refused. */
const API = `const [method, path, body] = process.argv.slice(1);
  const { GITHUB_API_URL, GITHUB_TOKEN } = process.env;
  fetch(GITHUB_API_URL + "/repos/${REPO}" + path, { method, body, headers: { authorization: "token " + GITHUB_TOKEN } })
    .then(async (reply) => { console.log(await reply.text()); process.exitCode = reply.ok ? 0 : 1; });`;
const bin = scratch();
script(bin, "api", `exec "${process.execPath}" -e '${API}' "$@"`);
script(bin, "fleetgate", `exec "${process.execPath}" "${BIN}" "$@"`);
const PATH = `${bin}:${process.env.PATH}`;
const comment = (body) => `api POST /issues/1/comments '{"body":"${body}"}'`;
const stroke = (body) =>
  `echo '{"actions":[{"op":"comment","issue":1,"body":"${body}"}]}' | fleetgate write -`;
const byOctokit = (path, json) => `node --input-type=module -e '
  import { Octokit } from "${resolve("node_modules/@octokit/core/dist-src/index.js")}";
  import { pacedOctokit } from "${resolve("dist/mod.js")}";
  const octokit = new (Octokit.plugin(pacedOctokit))({ auth: process.env.GH_TOKEN, baseUrl: process.env.GITHUB_API_URL });
  await octokit.request("POST /repos/${REPO}${path}", ${JSON.stringify(json)}).catch(({ message }) => console.log(message));'`;

async function setup(t, env, config) {
  const world = await serveWorld(t);
  const cli = world.host({ config: { ...CONFIG, ...config }, env: { PATH, ...env } });
  world.ticket();
  async function behind(text, flags = []) {
    const ended = await cli(["proxy", ...flags, "--", "sh", "-ec", text]);
    t.equal(ended.status, 0, ended.stderr);
    return ended;
  }
  const writes = () => world.github.requests.filter(({ write }) => write).length;
  const counted = async () => (await cli("pace status --json")).json.lastHour;
  return { ...world, cli, behind, writes, counted };
}

onStores(t, "fleetgate's own writes behind a Proxy are each counted once", STORES, async (t, env) => {
  const { behind, writes, counted, cli } = await setup(t, env);
  const inside = await behind(`(${comment("plain")}
    ${stroke("stroke")}
    fleetgate pace exec --content -- ${comment("exec")}
    ${byOctokit("/issues/1/comments", { body: "octokit" })}
    fleetgate proxy -- ${comment("nested")}
    ${stroke("nested stroke").replace("fleetgate", "fleetgate proxy -- fleetgate")}) >&2
    env -u GH_TOKEN -u GITHUB_TOKEN fleetgate pace status --json`);
  t.same([writes(), await counted()], [6, 6]);
  const { identity } = (await cli("pace status --json")).json;
  t.hasStrict(inside.json, { identity, lastHour: 6 });
});

onStores(t, "Claims and pull requests behind a Proxy are on the fleet's board", STORES, async (t, env) => {
  const { behind, writes, counted, cli, ticket } = await setup(t, env, { gate: { cap: 2 } });
  ticket();
  ticket();
  const claimOf = async (ended) => (await ended).json;
  const third = await claimOf(cli("next 3 --json"));
  await behind(`fleetgate hand-off ${third.claim} --reason Unclear`);
  const first = await claimOf(behind("fleetgate next 1 --json"));
  const second = await claimOf(cli("next 2 --json"));
  // Both slots are taken, so a Proxy that did not know the Claim would find the Gate closed.
  await behind(`fleetgate grade ${first.claim} --met 1
    fleetgate pr open --claim ${first.claim} --title One
    fleetgate pr exec --claim ${second.claim} -- api POST /pulls '{"title":"Two","head":"${second.branch}","base":"main"}'`);
  const { tickets } = (await cli("status --json")).json;
  t.same(
    tickets.filter(({ number }) => number < 3).map(({ number, pullRequest }) => [number, pullRequest]),
    [
      [1, 4],
      [2, 5],
    ],
  );
  t.equal(await counted(), writes());
});

t.test("pacedOctokit and a Stroke pass the Proxy's Gate and fence, and a Claim can still end", async (t) => {
  const { behind, writes, counted, cli, repo } = await setup(t, {}, { gate: { cap: 1 } });
  const { claim } = (await cli("next --json")).json;
  const pull = (head) => byOctokit("/pulls", { title: "Work", head, base: "main" });
  const { stdout } = await behind(
    `${pull("one")}; ${pull("two")}
    fleetgate hand-off ${claim} --reason Unclear >&2
    ${byOctokit("/issues/1/comments", { body: "late" })}
    ${stroke("late")} 2>&1 || true`,
    ["--claim", claim],
  );
  t.same(stdout.match(/Gate is closed|is lost/g), ["Gate is closed", "is lost", "is lost"], stdout);
  t.same([repo.items.size, repo.issue(1).comments.length], [2, 1]);
  t.equal(await counted(), writes() + 1, "the Stroke had taken its turn before it was refused");
});

t.test("pr exec with no Claim holds no lock that the Proxy waits for", async (t) => {
  const { behind, writes, counted } = await setup(t);
  await behind(`fleetgate pr exec -- api POST /pulls '{"title":"Work","head":"work","base":"main"}'`);
  t.same([writes(), await counted()], [1, 1]);
});

t.test("behind a Proxy, fleetgate follows a renamed repository", async (t) => {
  const { behind, github, repo } = await setup(t);
  github.renameRepo(REPO, "acme/store");
  await behind(stroke("Moved"));
  t.equal(repo.issue(1).comments.length, 1);
});

t.test("a remote is matched against the real server", async (t) => {
  const { behind, cli, url } = await setup(t, { GH_REPO: "" });
  git(cli.cwd, "init");
  git(cli.cwd, "remote", "add", "origin", `${url}/${REPO}.git`);
  const { json } = await behind("fleetgate frontier --json");
  t.same(
    json.frontier.map(({ number }) => number),
    [1],
  );
});

t.test("a command holds no token, and no way to one", async (t) => {
  const { cli, github } = await setup(t);
  const { token } = github;
  const withheld = {
    GH_ENTERPRISE_TOKEN: "another-servers",
    FLEETGATE_TOKEN: token,
    FLEETGATE_TOKEN_COMMAND: `echo ${token}`,
    FLEETGATE_APP_ID: "7",
    FLEETGATE_APP_KEY: "a-private-key",
  };
  const kept = { FLEETGATE_STORE: "file", HTTPS_PROXY: "http://me:password@127.0.0.1:1", OTHER: "as it was" };
  const env = { ...withheld, ...kept, MY_PAT: token, NO_PROXY: "127.0.0.1" };
  const print = "console.log(JSON.stringify(process.env)); process.exit(3)";
  const { json, stdout, status } = await cli(["proxy", "--", process.execPath, "-e", print], { env });
  t.equal(status, 3);
  t.notOk(stdout.includes(token));
  for (const name of Object.keys(withheld)) t.equal(json[name], undefined, name);
  t.hasStrict(json, { ...kept, GITHUB_TOKEN: json.GH_TOKEN, MY_PAT: json.GH_TOKEN });
  t.equal(json.GITHUB_GRAPHQL_URL, `${json.GITHUB_API_URL}/graphql`);
  t.notOk(fs.existsSync(json.GH_CONFIG_DIR), "its files go with it");
});

t.test("gh keeps the user's aliases, and its route when GH_* is stripped", needs("gh"), async (t) => {
  const config = scratch();
  const { behind, writes, counted, github } = await setup(t, { GH_CONFIG_DIR: config, GH_TELEMETRY: "0" });
  const say = `api repos/${REPO}/issues/1/comments -f body=Hi`;
  fs.writeFileSync(join(config, "config.yml"), `\uFEFFaliases:\r\n  say: ${say}\r\n`);
  fs.writeFileSync(
    join(config, "hosts.yml"),
    `github.com:\n  oauth_token: ${github.token}\n  git_protocol: ssh\n`,
  );
  const stripped = "env -u GH_TOKEN -u GITHUB_TOKEN -u GH_CONFIG_DIR -u GH_REPO";
  const { stdout } = await behind(`gh say; ${stripped} gh say; fleetgate pace exec -- gh say
    [ "$(${stripped} gh auth token)" = "$GH_TOKEN" ]
    [ "$(gh config get -h github.com git_protocol)" = ssh ]
    cat "$GH_CONFIG_DIR"/*.yml`);
  t.same([writes(), await counted(), stdout.includes(github.token)], [3, 3, false]);
});

for (const [name, [program, ...args]] of Object.entries(RUNTIMES)) {
  t.test(`on ${name}, git gets a command's token for the fleet's server, and never saves it`, async (t) => {
    const { cli, github, url } = await setup(t);
    const { HOME } = cli.env;
    fs.writeFileSync(join(HOME, ".gitconfig"), "[credential]\nhelper = store\n");
    const ask = (address) => `echo url=${address} | git credential fill`;
    const text = `${ask(url)} > asked; git credential approve < asked; ${ask("https://other.test")} || echo none`;
    const env = {
      ...cli.env,
      GH_TOKEN: "",
      GIT_TERMINAL_PROMPT: "0",
      TMPDIR: fs.mkdtempSync(join(scratch(), "too-long-for-a-socket".repeat(5))),
      FLEETGATE_TOKEN_COMMAND: `echo ${github.token}`,
    };
    const ended = await start(program, [...args, "proxy", "--", "sh", "-ec", text], { cwd: cli.cwd, env });
    t.same([ended.status, ended.stdout], [0, "none\n"], ended.stderr);
    t.ok(fs.readFileSync(join(cli.cwd, "asked"), "utf8").includes(`password=${github.token}\n`));
    t.notOk(fs.existsSync(join(HOME, ".git-credentials")));
  });
}

t.test("a Run and its agent fetch and push over HTTP with the fleet's token alone", async (t) => {
  const world = await serveWorld(t, { realGit: true, needsToken: true });
  const cli = world.host({ config: CONFIG, env: { PATH, ...IDENTITY } });
  world.ticket();
  git(cli.cwd, "init");
  git(cli.cwd, "remote", "add", "origin", `${world.url}/${REPO}.git`);
  const push =
    "git commit --allow-empty -qm Work; git push -q origin HEAD; git fetch origin; git ls-remote origin; exit 75";
  const { json, stderr } = await cli(["run", "--json", "--", "sh", "-ec", push]);
  const log = fs.readFileSync(json.tickets[0].log, "utf8");
  t.ok(/\trefs\/heads\/\S*1\S*\n/.test(log), log + stderr);
  t.notOk(log.includes(world.github.token));
});

t.test("git gets no token once the Proxy's Claim is lost", async (t) => {
  const world = await serveWorld(t, { realGit: true, needsToken: true });
  const cli = world.host({ config: CONFIG, env: { PATH, ...IDENTITY } });
  world.ticket();
  git(cli.cwd, "init");
  git(cli.cwd, "commit", "--allow-empty", "-m", "Work");
  const push = (branch) => `git push -q ${world.url}/${REPO}.git HEAD:refs/heads/${branch} && echo ${branch}`;
  const { claim } = (await cli("next --json")).json;
  const steps = `${push("held")}; fleetgate release >&2; ${push("lost")}`;
  const { stdout, stderr } = await cli(["proxy", "--claim", claim, "--", "sh", "-c", steps]);
  t.equal(stdout, "held\n", stderr);
});

t.test("pr open takes the branch that an agent made for itself, unless it pushed the Claim's", async (t) => {
  const { cli, agent, repo, ticket } = await prepare(t);
  ticket();
  const work = agent(`git checkout -qb own-$FLEETGATE_TICKET; git commit --allow-empty -qm Work
    if [ $FLEETGATE_TICKET = 1 ]; then git push -q origin HEAD; else git push -q origin HEAD:$FLEETGATE_BRANCH; fi
    fleetgate pr open --title Work`);
  t.same(outcomes(await cli(["run", "--json", "--", work])), ["delivered", "delivered"]);
  t.same([repo.pullRequest(3).head, repo.pullRequest(4).head], ["own-1", "fleetgate/2"]);
});

t.test("a Run puts every command behind a Proxy, which logs writes and refuses a merge", async (t) => {
  const { cli, agent, saw, github } = await prepare(t);
  const note = (role) => `echo "$GH_TOKEN" > $OUT/${role}`;
  const work = agent(
    `${note("agent")}; ${comment("Hi")}; ${DELIVER}; api PUT /pulls/2/merge {} || echo no > $OUT/merged`,
  );
  const steps = [
    "--setup",
    note("setup"),
    "--test",
    note("test"),
    "--verify",
    `${note("verify")}; echo '{"met":[1]}'`,
  ];
  const run = await cli(["run", "--json", ...steps, "--", work], { env: { PATH } });
  t.same([outcomes(run), saw("merged")], [["delivered"], "no"]);
  for (const role of ["setup", "agent", "test", "verify"])
    t.notOk(["", github.token].includes(saw(role)), role);
  const log = fs.readFileSync(run.json.tickets[0].log, "utf8");
  t.ok(/^\[fleetgate: .*issues\/1\/comments/m.test(log), log);
});

t.test("--no-proxy gives the agent the token", async (t) => {
  const { cli, agent, saw, github } = await prepare(t);
  await cli(["run", "--no-proxy", "--", agent('echo "$GH_TOKEN" > $OUT/token; exit 75')]);
  t.equal(saw("token"), github.token);
});

t.test("a Run behind a Proxy delivers, and each write is counted once", async (t) => {
  const { cli, agent, github } = await prepare(t);
  const work = agent(`${comment("Hi")}; ${DELIVER}`);
  const run = await cli(["proxy", "--", "fleetgate", "run", "--json", "--", work], { env: { PATH } });
  t.same(outcomes(run), ["delivered"]);
  const { lastHour } = (await cli("pace status --json")).json;
  t.equal(lastHour, github.requests.filter(({ write }) => write).length);
});

t.test("a work function's Proxy is the same at each call, and closes with it", async (t) => {
  const { fleet, ticket, github } = await serveWorld(t);
  ticket();
  let env;
  let status;
  async function work(job) {
    const proxy = await job.proxy();
    t.equal(await job.proxy(), proxy);
    ({ env } = proxy);
    const init = { method: "POST", body: '{"body":"Hi"}' };
    ({ status } = await proxy.fetch(`${env.GITHUB_API_URL}/repos/${REPO}/issues/1/comments`, init));
    return 75;
  }
  await fleet(CONFIG).run({ work });
  t.same([status, env.FLEETGATE_TICKET, env.GH_TOKEN === github.token], [201, "1", false]);
  await t.rejects(fetch(env.GITHUB_API_URL));
});

onStores(t, "notes behind a Proxy go to the fleet's one Notes issue", STORES, async (t, env) => {
  const { behind, writes, counted, cli, repo } = await setup(t, env);
  const inside = await behind("fleetgate note --claim 1-abc inside --json");
  const outside = await cli("note outside --json");
  t.same([inside.json.number, outside.json.number, repo.issue(2).comments.length], [2, 2, 2]);
  t.same([writes(), await counted()], [3, 3]);
});

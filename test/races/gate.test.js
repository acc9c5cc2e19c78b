import t from "tap";
import { ghEnv } from "../sandbox/gh-env.js";
import { BIN, serveWorld, start } from "../support/cli.js";
import { matches } from "../support/match.js";
import { needs, onStores, REAL_GIT } from "../support/programs.js";
import { REPO, times } from "../support/world.js";

const STORES = ["github", REAL_GIT, "file", "redis"];
const pace = { gap: "10ms", batchGap: "10ms" };
const openPulls = (repo) =>
  [...repo.items.values()].filter((item) => item.head && item.state === "open").length;
const statuses = async (ended) =>
  (await Promise.all(ended)).map(({ status }) => status).sort((a, b) => a - b);
const prOpen = (cli, i) => cli(`pr open --head race-${i} --title Race`);

async function withQueue(t, open, served) {
  const world = await serveWorld(t, { latency: { requestMs: 30 }, ...served });
  times(8, () => world.ticket());
  times(open, (i) => world.repo.addPullRequest({ head: `old-${i}` }));
  return world;
}

onStores(t, "with 4 open, one of ten opens", STORES, async (t, env, _, served) => {
  const { host, repo } = await withQueue(t, 4, served);
  t.same(await statuses(times(10, (i) => prOpen(host({ config: { pace }, env }), i))), [
    0,
    ...Array(9).fill(11),
  ]);
  t.equal(openPulls(repo), 5);
});

onStores(t, "with 2 open, three of eight claim", STORES, async (t, env, _, served) => {
  const { host } = await withQueue(t, 2, served);
  t.same(await statuses(times(8, () => host({ config: { pace }, env })("next"))), [
    0,
    0,
    0,
    ...Array(5).fill(11),
  ]);
});

onStores(
  t,
  "a mix fills the cap, never passes it, and turns no finished work away",
  STORES,
  async (t, env, _, served) => {
    const { host, repo } = await withQueue(t, 2, served);
    async function work(i) {
      const cli = host({ config: { pace }, env });
      if (i % 2) return prOpen(cli, i);
      const { claim } = (await cli("next --json")).json;
      if (claim) t.equal((await cli(`pr open --claim ${claim} --title Done`)).status, 0);
    }
    await Promise.all(times(10, work));
    t.equal(openPulls(repo), 5);
  },
);

onStores(
  t,
  "a race across two repositories keeps their shared cap",
  STORES,
  async (t, env, store, served) => {
    const { github, host, repo } = await withQueue(t, 2, served);
    const api = github.addRepo("acme/api");
    api.addPullRequest();
    const config = { pace, gate: { shared: { repos: [REPO, "acme/api"], cap: 5 } } };
    const shared = ["github", REAL_GIT].includes(store) ? { FLEETGATE_STORE: `github:${REPO}` } : env;
    const ended = times(8, (i) =>
      prOpen(host({ config, env: { ...shared, GH_REPO: i % 2 ? REPO : "acme/api" } }), i),
    );
    t.same(await statuses(ended), [0, 0, ...Array(6).fill(11)]);
    t.equal(openPulls(repo) + openPulls(api), 5);
  },
);

t.test("the same race overshoots with a client that checks, then opens", async (t) => {
  const { github, host, repo } = await withQueue(t, 4);
  // About as long as GitHub takes over a write.
  const slow = (_, proceed) => new Promise((resolve) => setTimeout(resolve, 800)).then(proceed);
  github.inject({ when: ({ write }) => write, times: 10, fault: slow });
  const naive = (i) => `
    const call = (init) => fetch(process.env.GITHUB_API_URL + "/repos/${REPO}/pulls", { headers: { authorization: "token " + process.env.GH_TOKEN }, ...init });
    if ((await (await call()).json()).length < 5) await call({ method: "POST", body: JSON.stringify({ title: "Race", head: "race-${i}", base: "main" }) });`;
  await Promise.all(
    times(10, (i) => start(process.execPath, ["--input-type=module", "-e", naive(i)], { env: host().env })),
  );
  t.ok(openPulls(repo) > 5, `${openPulls(repo)} are open`);
});

t.test("pr exec wraps the real gh, and a command that calls fleetgate itself", needs("gh"), async (t) => {
  const { github, url, host, repo, board } = await withQueue(t, 3);
  const cli = host({ config: { pace } });
  const gh = Object.entries(ghEnv(url, github.token, cli.cwd)).map(([name, value]) => `${name}=${value}`);
  const create = (head) => [
    "env",
    ...gh,
    ...`gh pr create -R ${REPO} --base main --title T --body B --head ${head}`.split(" "),
  ];
  matches(t, await cli(["pr", "exec", "--", ...create("a")]), { status: 0, stdout: /pull\/12/ });
  matches(
    t,
    await cli(["pr", "exec", "--", process.execPath, BIN, "pr", "open", "--head", "b", "--title", "T"]),
    { status: 0 },
  );
  matches(t, await cli(["pr", "exec", "--", ...create("c")]), { status: 11 });
  t.same([openPulls(repo), board().locks], [5, []]);
});

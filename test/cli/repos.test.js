import fs from "node:fs";
import { join, relative } from "node:path";
import t from "tap";
import { git, script, withRemote } from "../support/checkout.js";
import { serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";
import { READY, REPO, scratch } from "../support/world.js";

const [SHOP, API, DOCS] = [REPO, "acme/api", "acme/docs"];
const REPOS = [SHOP, API, DOCS];
const ALL = REPOS.flatMap((repo) => ["-R", repo]);

/** Three repositories on real git. The Run starts in the first; the config names the second; the third has no checkout. */
async function setup(t, more) {
  const world = await serveWorld(t);
  const repos = [world.repo, world.github.addRepo(API), world.github.addRepo(DOCS)];
  const remotes = repos.map((repo) => withRemote({ ...world, repo }));
  const api = remotes[1].clone().cwd;
  const cli = remotes[0].clone();
  const config = {
    pace: { gap: "1ms", batchGap: "1ms" },
    claims: { settle: "0s" },
    repos: { [SHOP]: ".", "ACME/api": relative(cli.cwd, api) },
    ...more,
  };
  fs.writeFileSync(join(cli.cwd, "fleetgate.json"), JSON.stringify(config));
  const reroute = `[url "${remotes[2].remote}"]\ninsteadOf = ${world.url}/${DOCS}.git\n`;
  fs.writeFileSync(join(cli.env.HOME, ".gitconfig"), reroute);
  const ticket = (i, blockedBy = []) =>
    repos[i].addIssue({ title: "A Ticket", body: "- [ ] it works\n", labels: [READY], blockedBy });
  const agent = script(
    scratch(),
    "agent",
    'echo "$GH_REPO" > "ticket-$FLEETGATE_TICKET"; git add -A; git commit -qm Work; git push -q origin HEAD; fleetgate pr open --title Work',
  );
  return { ...world, repos, remotes, cli, api, ticket, agent };
}

t.test("one Run drains three repositories, with blockers across them, under a shared cap", async (t) => {
  const config = { store: `github:${SHOP}`, gate: { shared: { repos: REPOS, cap: 2 } } };
  const { repos, remotes, cli, ticket, agent, github } = await setup(t, config);
  const first = ticket(1);
  const second = ticket(0, [first]);
  const third = ticket(2, [second]);
  for (const i of [0, 1, 2]) ticket(i);
  let mostInHand = 0;
  const takenTooSoon = new Set();
  async function measure(_, proceed) {
    const response = await proceed();
    const inHand = repos
      .flatMap(({ items }) => [...items.values()])
      .filter(({ labels, state }) => labels.includes("in-progress") && state === "open");
    mostInHand = Math.max(mostInHand, inHand.length);
    for (const [issue, blocker] of [
      [second, first],
      [third, second],
    ])
      if (inHand.includes(issue) && blocker.state === "open") takenTooSoon.add(issue.number);
    return response;
  }
  github.inject({ when: ({ write }) => write, times: 999, fault: measure });

  matches(
    t,
    (await cli(["frontier", ...ALL])).stdout,
    /^acme\/shop\n1 Ticket .*waits for acme\/api#1\n\nacme\/api\n2 Tickets/s,
  );
  const run = await cli(["run", ...ALL, "-j", "3", "--land", "--", agent]);
  matches(t, run, {
    status: 0,
    stdout: /^6 Tickets: 6 merged\nacme\/shop#1 +merged.*\nacme\/docs#2 +merged/s,
    stderr: /acme\/docs: cloning it into .*at most 2 of the 3 Jobs.*acme\/api#1 working/s,
  });
  t.strictSame([mostInHand, [...takenTooSoon], third.state], [2, [], "closed"]);
  t.strictSame(
    remotes.map(({ remote }) => ["ticket-1", "ticket-2"].map((file) => git(remote, "show", `main:${file}`))),
    REPOS.map((repo) => [repo, repo]),
    "each Job worked in its own repository",
  );
  matches(t, await cli(["report", ...ALL, "-R", "acme/gone"]), {
    status: 3,
    stdout: /^Needs you\n {2}acme\/gone could not be read.*acme\/docs#2 +merged.*6 Tickets: 6 merged/s,
  });
});

t.test("a dry run clones nothing, and doctor looks at the checkout that the config names", async (t) => {
  const { cli, api } = await setup(t);
  matches(t, await cli(["run", ...ALL, "--dry-run", "--", "true"]), { status: 0 });
  t.notOk(fs.existsSync(join(cli.env.FLEETGATE_STATE_DIR, "clones")));
  fs.rmSync(api, { recursive: true });
  matches(t, await cli(["doctor", "-R", API]), { status: 1, stdout: /^failed +remote +"repos" gives/m });
  matches(t, await cli(["frontier", "-R", `${SHOP},${API}`]), { stderr: /cannot be "acme\/shop,acme\/api"/ });
});

t.test("a list in the place of an object is named as the fault", async (t) => {
  const { cli } = await setup(t, { repos: [API] });
  matches(t, await cli("frontier"), {
    status: 2,
    stderr: /"repos" cannot be a list of 1\nfix: Write an object/,
  });
});

t.test("one pause stops every repository that it names, and status says which", async (t) => {
  const { cli, ticket } = await setup(t);
  for (const i of [0, 1, 2]) ticket(i);
  matches(t, await cli(["pause", ...ALL, "-R", "acme/gone"]), {
    status: 3,
    stdout: /merged in acme\/shop, acme\/api and acme\/docs until.*acme\/gone failed/s,
  });
  matches(t, await cli(["next", ...ALL]), { status: 13 });
  await cli(["resume", "-R", SHOP, "-R", DOCS]);
  t.strictSame((await cli(["status", ...ALL])).stdout.match(/^.* is paused/gm), ["acme/api is paused"]);
});

t.test("a repository whose checkout is wrong is left out, and the others are drained", async (t) => {
  const { cli, api, remotes, ticket, agent } = await setup(t);
  for (const i of [0, 1, 2]) ticket(i);
  fs.writeFileSync(join(api, "fleetgate.json"), '{ "store": "file" }');
  fs.rmSync(remotes[2].remote, { recursive: true });
  const { status, json } = await cli(["run", ...ALL, "--json", "--", agent]);
  matches(
    t,
    { status, ...json },
    {
      status: 2,
      tickets: [{ repo: SHOP, outcome: "delivered" }],
      failed: [
        { repo: API, message: /another store/ },
        { repo: DOCS, message: /could not be cloned/, fix: /"repos"/ },
      ],
    },
  );

  matches(t, await cli(["next", ...ALL]), {
    status: 0,
    stdout: /^Claim 1-\w+ in acme\/api\nPass --repo acme\/api/,
  });
  matches(
    t,
    (await cli(["status", ...ALL])).stdout,
    /of acme\/shop\n +#1 +in-review.*of acme\/api\n +#1 +held.*of acme\/docs\n +none/s,
  );
  matches(t, await cli(["sweep", ...ALL]), { status: 2, stderr: /"sweep" works on one repository/ });
});

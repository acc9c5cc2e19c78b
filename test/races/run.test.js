import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import t from "tap";
import { git, script, withRemote } from "../support/checkout.js";
import { serveWorld } from "../support/cli.js";
import { matches } from "../support/match.js";
import { randomGraph, seeded } from "../support/random.js";
import { READY, scratch, times } from "../support/world.js";

const config = { pace: { gap: "5ms", batchGap: "5ms", hourly: 9999 }, claims: { settle: "0s" } };
const DELIVER = 'git add -A; git commit -qm Work; git push -q origin HEAD; fleetgate pr open --title "Work"';

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    if (tries === 6000) throw new Error(`Never came to hold: ${holds}`);
    await setTimeout(20);
  }
}

/** A zombie is dead, but has an entry until whoever inherited it looks. */
const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

t.test("two Runs on separate hosts drain 30 Tickets", async (t) => {
  const world = await serveWorld(t);
  const { clone, bin, remote } = withRemote(world);
  const { repo, github } = world;
  const graph = randomGraph(seeded(6), 30);
  for (const blockedBy of graph) world.ticket({ body: "- [ ] it works\n- [ ] it feels right\n", blockedBy });
  const notes = scratch();
  const agent = script(
    bin,
    "agent",
    `ls > "${notes}/$FLEETGATE_CLAIM"; echo done > "ticket-$FLEETGATE_TICKET"; ${DELIVER}`,
  );
  const verify = `test -f ticket-$FLEETGATE_TICKET && echo '{"met":[1],"unverifiable":[2]}'`;
  let longestQueue = 0;
  const measure = async (_, proceed) => {
    const response = await proceed();
    longestQueue = Math.max(
      longestQueue,
      [...repo.items.values()].filter(({ head, state }) => head && state === "open").length,
    );
    return response;
  };
  github.inject({ when: ({ path, write }) => write && path.endsWith("/pulls"), times: 99, fault: measure });

  const hosts = times(2, () => clone({ ...config, gate: { cap: 4 } }));
  const ended = await Promise.all(
    hosts.map((cli) => cli(["run", "-j", "3", "--land", "--verify", verify, "--json", "--", agent])),
  );
  t.same(
    ended.flatMap(({ json }) => json.tickets.map(({ outcome }) => outcome)),
    Array(30).fill("merged"),
  );
  t.ok(
    ended.every(({ json }) => json.tickets.length > 0),
    "both took part",
  );

  const starts = readdirSync(notes).map((claim) => [
    Number.parseInt(claim, 10),
    readFileSync(join(notes, claim), "utf8").split("\n"),
  ]);
  t.same(
    starts.map(([number]) => number).sort((a, b) => a - b),
    times(30, (i) => i + 1),
    "each started once",
  );
  t.same(
    starts.filter(
      ([number, files]) => !graph[number - 1].every((blocker) => files.includes(`ticket-${blocker}`)),
    ),
    [],
  );
  t.ok(longestQueue >= 1 && longestQueue <= 4);
  t.same(
    new Set(times(30, (i) => repo.issue(i + 1).body)),
    new Set(["- [x] it works\n- [ ] it feels right\n"]),
  );
  t.equal(git(remote, "ls-tree", "main").split("\n").length, 30);
  t.same(
    hosts.map(({ cwd }) => git(cwd, "worktree", "list").split("\n").length),
    [1, 1],
    "no worktree is left",
  );
});

t.test("a Run that is stopped leaves no process, and loses no work", async (t) => {
  for (const signal of ["SIGINT", "SIGKILL"]) {
    const world = await serveWorld(t);
    const { clone, bin, remote } = withRemote(world);
    world.ticket();
    const pids = join(scratch(), "pids");
    const stuck = `echo a > committed; git add -A; git commit -qm Half; echo b > loose; (trap '' TERM; sleep 999) & echo $$ $! > ${pids}; wait`;
    const cli = clone({ ...config, claims: { settle: "0s", ttl: "3s" } });
    const first = cli(["run", "--", script(bin, "stuck", stuck)]);
    await until(() => existsSync(pids) && readFileSync(pids, "utf8"));
    first.child.kill(signal);
    t.equal((await first).status, signal === "SIGINT" ? 130 : signal);
    await until(() => !readFileSync(pids, "utf8").trim().split(" ").some(isRunning));
    if (signal === "SIGINT") t.same([world.shown(1), world.board().entries], [[READY], []]);
    else await until(() => world.board().entries[0].lease.expiresAt < Date.now());

    matches(t, await cli(["run", "--land", "--", script(bin, "agent", DELIVER)]), {
      status: 0,
      stdout: /#1 +merged +PR #2/,
    });
    t.equal(git(remote, "ls-tree", "--name-only", "main"), "committed\nloose", signal);
  }
});

t.test("a hostile title stays text, and output goes only to the Job's log", async (t) => {
  const world = await serveWorld(t);
  const { clone, bin } = withRemote(world);
  const title = "$(touch x) ../.. `touch y` \u001b[2J";
  world.ticket({ title });
  const cli = clone(config);
  const agent = script(
    bin,
    "agent",
    'head -1; head -1 "$FLEETGATE_BRIEF"; git branch --show-current; ls; echo secret >&2; exit 3',
  );
  const { status, stdout, stderr } = await cli(["run", "--", agent]);
  t.same(
    [status, readFileSync(/log: (.*)/.exec(stdout)[1], "utf8")],
    [1, `# ${title}\n# ${title}\nfleetgate/1\nsecret\n`],
  );
  matches(t, stderr, /^\d\d:\d\d:\d\d #1 working: \$\(touch x\) \.\.\/\.\. `touch y` \ufffd\[2J$/m);
  t.notMatch(JSON.stringify(world.github.requests), "secret");
});

t.test("a hung agent's whole group is stopped, and unpushed commits are not landed", async (t) => {
  const world = await serveWorld(t);
  const { clone, bin } = withRemote(world);
  times(2, () => world.ticket());
  const cli = clone(config);
  const pid = join(scratch(), "pid");
  const hung = await cli([
    "run",
    "1",
    "--timeout",
    "1s",
    "--",
    script(bin, "hang", `sleep 999 & echo $! > ${pid}; wait`),
  ]);
  matches(t, hung.stdout, /ran out of time/);
  await until(() => !isRunning(readFileSync(pid, "utf8").trim()));
  const sloppy = script(bin, "sloppy", `touch a; ${DELIVER}; git commit --allow-empty -qm Later`);
  matches(t, (await cli(["run", "2", "--land", "--", sloppy])).stdout, /commit and push everything/);
});

t.test("a missing command stops the Run before any request, and a closed Gate exits 11", async (t) => {
  const { github, repo, ticket, host, writes } = await serveWorld(t);
  ticket();
  for (const line of ["run", "run my-agent", "run -- no-such-agent", "run -j 0 -- true"])
    matches(t, await host()(line), { status: 2 }, line);
  t.same(github.requests, []);
  matches(t, await host()("run --dry-run -- true"), { status: 0, stdout: /not taken: #1/ });
  repo.addPullRequest();
  matches(t, await host({ config: { gate: { cap: 1 } } })("run -- true"), {
    status: 11,
    stdout: /Gate is closed/,
  });
  t.same(writes(), []);
});

// npm run soak -- [--workers N] [git] [redis]: real processes drain a repository on a real store, through kill -9
// and an outage of that store. It stops by itself, and prints TAP.
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import t from "tap";
import { serveWorld, start } from "../support/cli.js";
import { DEFAULT_RULES, violations } from "../support/pace-rules.js";
import { startRedis } from "../support/programs.js";
import { randomGraph, seeded } from "../support/random.js";
import { times } from "../support/world.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { workers: { type: "string", default: "12" } },
});
const WORKERS = Number(values.workers);
if (!Number.isInteger(WORKERS) || WORKERS < 2) throw new Error("Give --workers a whole number from 2.");
const TICKETS = 5 * WORKERS;
const KILLS = WORKERS;
/** Below the number of workers, so that the cap is what holds them back. */
const CAP = Math.ceil(WORKERS / 2);
const OUTAGE_MS = 3000;
const DEADLINE_MS = 20 * 60_000;
const WORKER = fileURLToPath(new URL("worker.js", import.meta.url));

// Far faster than GitHub allows, so that the processes race for minutes rather than wait for hours.
const RULES = { ...DEFAULT_RULES, gap: 20, batchGap: 50, hourly: 10_000 };
const NO_LIMITS = { contentLimits: false, hourlyLimit: false };
const CONFIG = {
  pace: { gap: `${RULES.gap}ms`, batchGap: `${RULES.batchGap}ms`, hourly: RULES.hourly, lag: "3s" },
  claims: { ttl: "30s", settle: "0s", coolDown: "1s" },
  gate: { cap: CAP },
};

/** Each starts a world, and gives the store's name, its server, and the rules that it keeps across hosts. */
const STORES = {
  async git(t) {
    const world = await serveWorld(t, { ...NO_LIMITS, realGit: true });
    // This store keeps the gap on each host, and the sandbox's log does not tell hosts apart.
    return { world, store: "github", server: world.server, rules: { ...RULES, gap: 0 } };
  },
  async redis(t) {
    const server = await startRedis(t);
    return { world: await serveWorld(t, NO_LIMITS), store: server.url, server, rules: RULES };
  },
};

/** When each worker was at work on each Ticket, by its own account. */
const spansOf = (workers) =>
  workers.flatMap(({ output, killedAt }) =>
    [...output.stdout.matchAll(/start (\d+) (\d+)\n(?:end \d+ (\d+))?/g)].map(
      ([, number, from, to = killedAt]) => ({ number: +number, from: +from, to: +to }),
    ),
  );

const isAtWork = ({ output }) => /start \d+ \d+\n$/.test(output.stdout);

const overlap = (a, b) => a !== b && a.number === b.number && a.from <= b.from && b.from < a.to;

async function soak(t, { world, store, server, rules }) {
  const { github, repo, ticket, host, writes } = world;
  const random = seeded(9);
  const graph = randomGraph(random, TICKETS, 1);
  const tickets = graph.map((blockedBy, i) => ticket({ title: `Ticket ${i + 1}`, blockedBy }));
  const pulls = () => [...repo.items.values()].filter(({ head }) => head);
  const drained = () => tickets.every(({ state, labels }) => state === "closed" && labels.length === 0);

  let longestQueue = 0;
  github.inject({
    when: ({ path, write }) => write && path.endsWith("/pulls"),
    times: Infinity,
    fault: (_, proceed) =>
      proceed().finally(() => {
        longestQueue = Math.max(longestQueue, pulls().filter(({ state }) => state === "open").length);
      }),
  });

  const everyWorker = [];
  function launch() {
    const { cwd, env } = host({
      config: CONFIG,
      env: { FLEETGATE_STORE: store, GH_TOKEN: github.addToken("fleet") },
    });
    everyWorker.push(start(process.execPath, [WORKER], { cwd, env }));
    return everyWorker.at(-1);
  }
  function kill(worker) {
    worker.child.kill("SIGKILL");
    worker.killedAt = Date.now();
  }

  const began = Date.now();
  async function until(test) {
    while (!test() && Date.now() - began < DEADLINE_MS) await setTimeout(100);
  }
  const workers = times(WORKERS, launch);
  t.teardown(() => workers.forEach(kill));
  for (let kills = 0; kills < KILLS; kills++) {
    // The kills keep step with the work, so they strike all of it on a machine of any speed.
    await until(() => pulls().length > (kills * TICKETS) / KILLS);
    await setTimeout(random() * 500);
    // Most workers are waiting at any moment, so every other kill is saved for one that is in the middle of a Ticket.
    if (kills % 2 === 0) await until(() => workers.some(isAtWork) || drained());
    const busy = kills % 2 === 0 ? workers.findIndex(isAtWork) : -1;
    const victim = busy < 0 ? random.below(WORKERS) : busy;
    kill(workers[victim]);
    workers[victim] = launch();
    if (kills === Math.floor(KILLS / 3)) {
      await server.down();
      await setTimeout(OUTAGE_MS);
      await server.up();
      t.comment(`the outage ended after ${Math.round((Date.now() - began) / 1000)} s`);
    }
  }
  await until(drained);
  workers.forEach(kill);
  const ended = await Promise.all(everyWorker);
  const spans = spansOf(everyWorker);

  t.ok(drained(), "it drains");
  t.same(
    ended
      .filter(
        ({ status, stdout, stderr }) => status !== "SIGKILL" && (stdout || !stderr.includes("ECONNREFUSED")),
      )
      .map(({ stderr }) => stderr),
    [],
    "no worker ends by itself, unless it started while Redis was down",
  );
  t.equal(new Set(spans.map(({ number }) => number)).size, TICKETS, "each Ticket was worked on");
  t.same(
    spans.filter((a) => spans.some((b) => overlap(a, b))),
    [],
    "one holder",
  );
  t.same(
    spans.filter(({ number, from }) =>
      graph[number - 1].some((blocker) => !(repo.issue(blocker).closedAt <= from)),
    ),
    [],
    "blockers first",
  );
  t.equal(pulls().length, TICKETS, "one pull request each");
  t.same(
    tickets.filter(({ body }) => !body.includes("[x]")).map(({ number }) => number),
    [],
    "all ticked",
  );
  t.ok(longestQueue <= CAP, "the cap");
  t.same(violations(writes(), rules), [], "the pace");
  t.comment(
    `${TICKETS} Tickets, ${spans.length} starts, ${KILLS} kills, ${writes().length} writes, at most ${longestQueue} pull requests open, ${Math.round((Date.now() - began) / 1000)} s`,
  );
}

const names = positionals.length > 0 ? positionals : Object.keys(STORES);
const unknown = names.find((name) => !Object.hasOwn(STORES, name));
if (unknown) throw new Error(`There is no soak on "${unknown}". Name ${Object.keys(STORES).join(" or ")}.`);

t.setTimeout(2 * DEADLINE_MS * names.length);
for (const name of names)
  t.test(`the soak on ${name}`, { timeout: 2 * DEADLINE_MS }, async (t) => soak(t, await STORES[name](t)));

// npm run soak: 32 real processes on Redis, with kill -9 and a restart of Redis. It stops by itself, and prints TAP.
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import t from "tap";
import { serveWorld, start } from "../support/cli.js";
import { DEFAULT_RULES, violations } from "../support/pace-rules.js";
import { startRedis } from "../support/programs.js";
import { randomGraph, seeded } from "../support/random.js";
import { times } from "../support/world.js";

const [WORKERS, TICKETS, CAP, KILLS, DEADLINE_MS] = [32, 160, 32, 30, 15 * 60_000];
const WORKER = fileURLToPath(new URL("soak-worker.js", import.meta.url));
const rules = { ...DEFAULT_RULES, gap: 20, batchGap: 50, hourly: 10_000 };
const config = {
  pace: { gap: `${rules.gap}ms`, batchGap: `${rules.batchGap}ms`, hourly: rules.hourly, lag: "3s" },
  claims: { ttl: "30s", settle: "0s", coolDown: "1s" },
  gate: { cap: CAP },
};

t.setTimeout(2 * DEADLINE_MS);
const random = seeded(9);
const redis = await startRedis(t);
const { github, repo, ticket, host, writes } = await serveWorld(t, {
  contentLimits: false,
  hourlyLimit: false,
});
const graph = randomGraph(random, TICKETS, 1);
const tickets = graph.map((blockedBy, i) => ticket({ title: `Ticket ${i + 1}`, blockedBy }));
const pulls = () => [...repo.items.values()].filter(({ head }) => head);
let longestQueue = 0;
const measure = (_, proceed) =>
  proceed().finally(() => {
    longestQueue = Math.max(longestQueue, pulls().filter(({ state }) => state === "open").length);
  });
github.inject({
  when: ({ path, write }) => write && path.endsWith("/pulls"),
  times: Infinity,
  fault: measure,
});

const all = [];
function launch() {
  const { cwd, env } = host({
    config,
    env: { FLEETGATE_STORE: redis.url, GH_TOKEN: github.addToken("fleet") },
  });
  all.push(start(process.execPath, [WORKER], { cwd, env }));
  return all.at(-1);
}
const kill = (worker) => Object.assign(worker, { killedAt: Date.now() }).child.kill("SIGKILL");

const began = Date.now();
const workers = times(WORKERS, launch);
while (writes().length < WORKERS && Date.now() - began < DEADLINE_MS) await setTimeout(100);
for (let kills = 0; kills < KILLS; kills++) {
  await setTimeout(random() * 2000);
  const victim = random.below(WORKERS);
  kill(workers[victim]);
  workers[victim] = launch();
  if (kills === KILLS / 3)
    await redis
      .down()
      .then(() => setTimeout(3000))
      .then(redis.up);
}
const drained = () => tickets.every(({ state, labels }) => state === "closed" && labels.length === 0);
while (!drained() && Date.now() - began < DEADLINE_MS) await setTimeout(500);
workers.forEach(kill);
const ended = await Promise.all(all);

const spans = all.flatMap(({ output, killedAt }) =>
  [...output.stdout.matchAll(/start (\d+) (\d+)\n(?:end \d+ (\d+))?/g)].map(
    ([, number, from, to = killedAt]) => ({ number: +number, from: +from, to: +to }),
  ),
);
t.ok(drained(), "it drains");
t.same(
  ended.filter(
    ({ status, stdout, stderr }) => status !== "SIGKILL" && (stdout || !stderr.includes("ECONNREFUSED")),
  ),
  [],
  "no worker ends by itself, unless it started while Redis was down",
);
t.same(
  spans.filter((a) =>
    spans.some((b) => a !== b && a.number === b.number && a.from <= b.from && b.from < a.to),
  ),
  [],
  "one holder",
);
t.same(
  spans.filter(({ number, from }) =>
    graph[number - 1].some((blocker) => repo.issue(blocker).closedAt > from),
  ),
  [],
  "blockers first",
);
t.same(
  [pulls().length, tickets.filter(({ body }) => !body.includes("[x]"))],
  [TICKETS, []],
  "one pull request each, and all ticked",
);
t.ok(longestQueue <= CAP, "the cap");
t.same(violations(writes(), rules), [], "the pace");
t.comment(
  `${TICKETS} Tickets, ${spans.length} starts, ${KILLS} kills, ${writes().length} writes, ${Math.round((Date.now() - began) / 1000)} s`,
);

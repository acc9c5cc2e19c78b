import { createMemoryStore } from "../../mod.ts";
import { createWorld, HOUR, times } from "../support/world.js";
import { LATENCY, printTable, round } from "./measure.js";

const MINUTE = 60_000;
const HOURS = 3;

/** Eight workers wait at the default cap, while a reviewer merges a pull request every ten minutes. */
async function night(candidates, way) {
  const { github, repo, clock, ticket, fleet } = createWorld({ latency: LATENCY });
  times(candidates, (i) => ticket({ blockedBy: i % 3 === 2 ? [i] : [] }));
  const [store, dawn] = [createMemoryStore(clock), new AbortController()];
  const work = (worker, { claim, ticket }) =>
    clock.sleep(5 * MINUTE).then(() => worker.pr.open({ claim: String(claim), title: ticket.title }));
  const ways = {
    "run --watch": (worker) =>
      worker.run({ watch: true, worktrees: false, work: (job) => work(worker, job) }),
    async "next --wait"(worker) {
      while (!dawn.signal.aborted) await work(worker, await worker.next({ wait: true }));
    },
  };
  const workers = Promise.allSettled(times(8, () => ways[way](fleet({ store, signal: dawn.signal }))));

  let merged = 0;
  for (let elapsed = 0; elapsed < HOURS * HOUR; elapsed += 10 * MINUTE) {
    await clock.advance(10 * MINUTE);
    const pull = [...repo.items.values()].find(({ head, state }) => head && state === "open");
    if (pull) repo.merge(pull.number);
    merged += Number(Boolean(pull));
  }
  dawn.abort();
  await clock.run(workers);
  const perHour = (requests) => round(requests.reduce((sum, { points }) => sum + points, 0) / HOURS, 0);
  return {
    Candidates: candidates,
    Workers: `\`${way}\``,
    Merged: merged,
    "GraphQL points an hour": perHour(github.requests.filter(({ operation }) => operation)),
    "REST requests an hour": perHour(github.requests.filter(({ operation }) => !operation)),
  };
}

const rows = [];
for (const candidates of [50, 1000])
  for (const way of ["run --watch", "next --wait"]) rows.push(await night(candidates, way));
printTable(rows);

import { randomGraph, seeded } from "../support/random.js";
import { createWorld, times } from "../support/world.js";
import { round } from "./measure.js";

const MINUTE = 60_000;

/** How long a Run takes over a random graph, as a multiple of the lower bound. */
async function overBound(seed, size, jobs, lowestFirst) {
  const random = seeded(seed);
  const graph = randomGraph(random, size, 3);
  const durations = graph.map(() => (20 + random.below(40)) * MINUTE);
  const finish = [];
  for (const [i, blockers] of graph.entries())
    finish[i] = durations[i] + Math.max(0, ...blockers.map((n) => finish[n - 1]));
  const bound = Math.max(...finish, durations.reduce((sum, ms) => sum + ms) / jobs);

  const { ticket, fleet, clock, run } = createWorld({ hourlyLimit: false });
  // A priority label for each number forces the order that a plain script would take.
  const priority = lowestFirst ? times(size, (i) => `n${i + 1}`) : [];
  for (const [i, blockedBy] of graph.entries())
    ticket({ blockedBy, labels: ["ready-for-agent", `n${i + 1}`] });
  const worker = fleet({ priority, random, gate: { cap: 2 * jobs }, store: "memory" });
  const start = clock.now();
  const work = ({ ticket, claim }) =>
    clock.sleep(durations[ticket.number - 1]).then(() => worker.pr.open({ claim, title: "Work" }));
  const { tickets } = await run(worker.run({ jobs, work, land: true, timeout: "2h" }));
  if (tickets.filter(({ outcome }) => outcome === "merged").length !== size)
    throw new Error(`Seed ${seed} did not drain`);
  return (clock.now() - start) / bound;
}

const rows = [];
for (const [size, jobs] of [
  [30, 2],
  [30, 4],
  [60, 4],
  [60, 8],
]) {
  const mean = async (lowestFirst) => {
    let sum = 0;
    for (let seed = 0; seed < 5; seed++) sum += await overBound(seed, size, jobs, lowestFirst);
    return round(sum / 5, 3);
  };
  rows.push({ size, jobs, fleetgate: await mean(false), "lowest first": await mean(true) });
}
const average = (key) => round(rows.reduce((sum, row) => sum + row[key], 0) / rows.length, 3);
console.table([
  ...rows,
  { size: "all", fleetgate: average("fleetgate"), "lowest first": average("lowest first") },
]);

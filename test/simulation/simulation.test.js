import t from "tap";
import { checkThenActFleet } from "./fleets.js";
import { simulate } from "./simulate.js";

const SEEDS = [...Array(48).keys()];

t.test("every promise holds under faults", async (t) => {
  for (const seed of SEEDS)
    t.same((await simulate(seed)).broken, [], `npm run simulate -- --from ${seed} --trace`);
});

t.test("a seed replays exactly, and another differs", async (t) => {
  const [a, again, b] = [await simulate(1), await simulate(1), await simulate(2)];
  t.same(again, a);
  t.not(b.digest, a.digest);
});

t.test("a check-then-act fleet breaks them on the same seeds, so the checks can fail", async (t) => {
  const broken = new Set();
  for (const seed of SEEDS.slice(0, 12)) {
    for (const [promise] of (await simulate(seed, { createFleet: checkThenActFleet })).broken)
      broken.add(promise);
  }
  t.same([...broken].sort(), ["cap", "drains", "nothing twice", "one holder", "pace", "stop"]);
});

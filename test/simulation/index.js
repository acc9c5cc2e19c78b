// npm run simulate -- [--seeds 100] [--from 0] [--large] [--check-then-act] [--trace]
import { parseArgs } from "node:util";
import { checkThenActFleet } from "./fleets.js";
import { LARGE, simulate } from "./simulate.js";

const [flag, number] = [{ type: "boolean" }, (fallback) => ({ type: "string", default: fallback })];
const { values } = parseArgs({
  options: { seeds: number("1"), from: number("0"), large: flag, "check-then-act": flag, trace: flag },
});
const naive = values["check-then-act"];
const options = {
  size: values.large && LARGE,
  createFleet: naive && checkThenActFleet,
  trace: values.trace && console.log,
};

const totals = { seeds: 0, "seeds that broke a promise": 0, claims: 0, requests: 0, points: 0, minutes: 0 };
const seedsByPromise = {};
for (let seed = Number(values.from); totals.seeds < Number(values.seeds); seed++) {
  const result = await simulate(seed, options);
  for (const key of ["claims", "requests", "points", "minutes"]) totals[key] += result[key];
  totals.seeds++;
  if (result.broken.length > 0) totals["seeds that broke a promise"]++;
  for (const promise of new Set(result.broken.map(([promise]) => promise)))
    seedsByPromise[promise] = (seedsByPromise[promise] ?? 0) + 1;
  for (const [promise, detail] of naive ? [] : result.broken)
    console.log(`seed ${seed}: ${promise}: ${detail}`);
}
console.log(totals, seedsByPromise);
process.exitCode = Number(!naive && totals["seeds that broke a promise"] > 0);

// npm run simulate -- [--seeds 1] [--from 0] [--jobs 1] [--trace] [--night] [--without SAFEGUARD|PROMISE|all]
import process from "node:process";
import { parseArgs } from "node:util";
import { playSeeds } from "./runner.js";
import { SAFEGUARDS } from "./safeguards.js";
import { strikesOf, summaryOf } from "./summary.js";

/** How many seeds a missing safeguard is given to show. */
const MOST_SEEDS_WITHOUT = 200;

const text = { type: "string" };
const flag = { type: "boolean" };
const { values } = parseArgs({
  options: { seeds: text, from: text, jobs: text, without: text, night: flag, trace: flag },
});

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function whole(name, least, fallback) {
  const number = Number(values[name] ?? fallback);
  return Number.isInteger(number) && number >= least
    ? number
    : refuse(`--${name} must be a whole number of at least ${least}, got "${values[name]}".`);
}

const seedsOr = (fallback) =>
  Array.from({ length: whole("seeds", 1, fallback) }, (_, i) => whole("from", 0, 0) + i);
const options = { jobs: whole("jobs", 1, 1), night: values.night, trace: values.trace };

/** Whether every promise held. */
async function play() {
  const results = await playSeeds(seedsOr(1), {
    ...options,
    onResult({ seed, broken }, { length }) {
      for (const { promise, what } of broken) console.log(`seed ${seed}: ${promise}: ${what}`);
      if (length % 100 === 0) console.error(`${length} seeds played`);
    },
  });
  if (!values.trace) console.table(strikesOf(results));
  console.log(summaryOf(results));
  return results.every(({ broken }) => broken.length === 0);
}

/** Whether the loss of each safeguard was noticed by the judge of its own promise. */
async function playWithout(wanted) {
  const chosen = Object.entries(SAFEGUARDS).filter(([name, { promise }]) =>
    [name, promise, "all"].includes(wanted),
  );
  if (chosen.length === 0)
    refuse(`--without takes all, a promise, or one of: ${Object.keys(SAFEGUARDS).join(", ")}.`);
  let noticed = true;
  for (const [name, { promise, patches, faults }] of chosen) {
    const breachIn = ({ broken }) => broken.find((breach) => breach.promise === promise);
    const onResult = (result) => values.seeds === undefined && Boolean(breachIn(result));
    const results = await playSeeds(seedsOr(MOST_SEEDS_WITHOUT), {
      ...options,
      patches,
      faults,
      until: promise,
      onResult,
    });
    const red = results.filter(breachIn);
    const example = red.length > 0 ? `. Seed ${red[0].seed}: ${breachIn(red[0]).what}` : "";
    console.log(`without ${name}: "${promise}" broke in ${red.length} of ${results.length} seeds${example}`);
    noticed &&= red.length > 0;
  }
  return noticed;
}

process.exitCode = Number(!(await (values.without ? playWithout(values.without) : play())));

// npm run fuzz -- [--seed N] [--times N] [READER...]: feeds readers damaged input, and prints a tally for each.
//
// A reader is a function of a seeded `random`. It gives `make`, which makes an input; `read`, which reads one and
// asserts what must hold of any answer; and perhaps `end`. `read` may refuse, by throwing a FleetgateError or
// returning "refused". Anything else that it throws is a finding, and so is passing a cap.
import assert from "node:assert";
import { inspect, parseArgs } from "node:util";
import { isFleetgateError } from "../../mod.ts";
import { seeded } from "../support/random.js";
import * as files from "./readers/files.js";
import { gitPacks, gitReplies } from "./readers/git.js";
import { checkLogs } from "./readers/logs.js";
import { mcpInputs } from "./readers/mcp.js";
import { proxyRequests } from "./readers/proxy.js";

/** Time on the processor for one input, which a busy machine does not stretch as it does the clock's. */
const MOST_SECONDS = 5;
/** The whole process, since a cap on the heap leaves buffers out. */
const MOST_MEGABYTES = 768;

/** Each reader, and how many inputs it gets in a round. */
const READERS = {
  criteria: [files.criteria, 200],
  "blocked-by": [files.blockedBy, 200],
  plans: [files.plans, 60],
  strokes: [files.strokes, 300],
  config: [files.config, 300],
  usage: [files.usage, 300],
  "git-replies": [gitReplies, 150],
  "git-packs": [gitPacks, 150],
  "check-logs": [checkLogs, 150],
  proxy: [proxyRequests, 200],
  mcp: [mcpInputs, 60],
};

function processorSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function outcomeOf(read, input) {
  try {
    return (await read(input)) === "refused" ? "refused" : "read";
  } catch (error) {
    if (isFleetgateError(error) && error.code !== "bug") return "refused";
    throw error;
  }
}

async function fuzz(name, seed, rounds) {
  const [reader, inputs] = READERS[name];
  const teardowns = [];
  const { make, read, end } = await reader(seeded(seed), { teardown: (work) => teardowns.push(work) });
  const tally = { read: 0, refused: 0 };
  for (let i = 0; i < inputs * rounds; i++) {
    const input = await make();
    const began = processorSeconds();
    try {
      tally[await outcomeOf(read, input)]++;
      assert(processorSeconds() - began <= MOST_SECONDS, `it took over ${MOST_SECONDS} s`);
      assert(process.resourceUsage().maxRSS <= MOST_MEGABYTES * 1024, `it took over ${MOST_MEGABYTES} MB`);
      assert.deepEqual(Object.keys(Object.prototype), []);
    } catch (cause) {
      const shown = inspect(input, { depth: 6, maxStringLength: 2000 });
      throw new Error(`${name}, seed ${seed}, input ${i}: ${shown}`, { cause });
    }
  }
  await end?.();
  for (const teardown of teardowns) await teardown();
  return tally;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, times: { type: "string", default: "1" } },
});
const names = positionals.length > 0 ? positionals : Object.keys(READERS);
const [seed, rounds] = [values.seed, values.times].map(Number);
assert(Number.isInteger(seed) && rounds >= 1, "Give --seed a whole number, and --times one from 1.");
for (const name of names)
  assert(Object.hasOwn(READERS, name), `Name some of: ${Object.keys(READERS).join(" ")}`);

for (const name of names) {
  const began = processorSeconds();
  const tally = await fuzz(name, seed, rounds);
  console.log(JSON.stringify({ name, ...tally, seconds: Number((processorSeconds() - began).toFixed(1)) }));
}

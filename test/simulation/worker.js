// One process of the runner. It plays each seed that it is sent, and answers with the result.
import process from "node:process";
import { simulate } from "./simulate.js";
import { NIGHT, SEED } from "./sizes.js";

process.on("message", async ({ seed, night, trace, ...more }) => {
  // Each abort and each 304 makes an Error, and recording their stacks is dear.
  Error.stackTraceLimit = trace ? 10 : 0;
  const before = process.cpuUsage();
  const result = await simulate(seed, night ? NIGHT : SEED, {
    trace: trace ? console.log : undefined,
    ...more,
  });
  const { user, system } = process.cpuUsage(before);
  process.send({
    result,
    cost: { seconds: (user + system) / 1e6, megabytes: process.memoryUsage.rss() / 2 ** 20 },
  });
});
process.on("disconnect", () => process.stdout.write("", () => process.exit()));

// Plays seeds in worker processes. Each is replaced after a while, so that memory is bounded however many there are.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { bundle } from "./bundle.js";

const SEEDS_PER_WORKER = 100;
const HEAP_MEGABYTES = 1024;
/** A seed makes much short-lived garbage, which a larger nursery collects less often. */
const NODE_FLAGS = [`--max-old-space-size=${HEAP_MEGABYTES}`, "--max-semi-space-size=64"];

/** `node --cpu-prof test/simulation/index.js` profiles the workers too. */
const profiling = process.execArgv.filter((flag) => flag.startsWith("--cpu-prof"));

/** A worker's next answer. If it dies first, that is the seed's result. */
function answerOf(worker, seed) {
  return new Promise((resolve) => {
    const onExit = (status, signal) => {
      const broken = [{ promise: "progress", what: `the process died with ${signal ?? status}` }];
      resolve({ result: { seed, broken }, died: true });
    };
    worker.once("exit", onExit).once("message", (answer) => {
      worker.off("exit", onExit);
      resolve(answer);
    });
  });
}

/**
 * Plays `seeds`, and resolves with their results in the order in which they ended.
 *
 * @param options `patches` change the product as it is bundled. No seed is begun once `onResult` has returned true.
 * The others go to the worker with each seed.
 */
export async function playSeeds(seeds, { jobs = 1, patches, onResult, ...order } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fleetgate-simulation-"));
  const script = join(folder, "worker.mjs");
  const waiting = [...seeds];
  const results = [];

  async function useOneWorker() {
    const worker = fork(script, { execArgv: [...NODE_FLAGS, ...profiling] });
    for (let played = 0; played < SEEDS_PER_WORKER && waiting.length > 0; played++) {
      const seed = waiting.shift();
      worker.send({ seed, ...order });
      const { result, cost, died } = await answerOf(worker, seed);
      results.push({ ...result, ...cost });
      if (onResult?.(result, results) === true) waiting.length = 0;
      if (died) return;
    }
    worker.disconnect();
    await once(worker, "exit");
  }
  async function keepBusy() {
    while (waiting.length > 0) await useOneWorker();
  }

  try {
    await bundle(script, patches);
    await Promise.all(Array.from({ length: jobs }, keepBusy));
    return results;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

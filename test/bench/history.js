import { createWorld, storedValue } from "../support/world.js";
import { printTable, round, timed } from "./measure.js";
import { addHistory } from "./seed.js";

const kilobytes = (bytes) => `${round(bytes / 1000, 1)} kB`;

/** What a swap costs with so many ended Claims on the board. Two hosts take turns, so each must fetch the other's. */
async function swap(ended) {
  const world = createWorld();
  let pushed;
  const fetch = (url, init) => {
    if (url.endsWith("git-receive-pack")) pushed = init.body.length;
    return world.github.fetch(url, init);
  };
  const [one, other] = [world.worker({ fetch }), world.worker({ fetch })];
  await other.pause();
  addHistory(world, ended);
  await world.clock.advance(60_000);
  const twoSwaps = await timed(async () => {
    await one.resume();
    await other.pause();
  }, 31);
  return {
    "Ended Claims": ended,
    Board: kilobytes(storedValue(world.repo, "board").length),
    Push: kilobytes(pushed),
    "Read and swap": `${round(twoSwaps / 2, 1)} ms`,
  };
}

printTable([await swap(0), await swap(100), await swap(1000)]);

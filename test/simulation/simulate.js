import { startChecks } from "./checks.js";
import { startHostFaults } from "./host-faults.js";
import { JUDGES } from "./judges/index.js";
import { unfinished } from "./judges/progress.js";
import { startMaintainer } from "./maintainer.js";
import { startMeter } from "./meter.js";
import { startPeople } from "./people.js";
import { addHosts } from "./processes.js";
import { retireIdleHosts, startPrograms } from "./programs.js";
import { MINUTE, SECOND } from "./sizes.js";
import { startStrangers } from "./strangers.js";
import { createWorld } from "./world.js";

/**
 * Plays one fleet's night, in which `seed` decides every fault and delay. `broken` is what the judges found.
 *
 * @param options `faults` are added to the seed's mix. The night ends early once the promise `until` is broken.
 */
export async function simulate(seed, size, { trace, faults, until }) {
  const world = createWorld(seed, size, { trace, faults });
  const { clock, start } = world;
  world.note(`the mix: ${[...world.mix].join(", ")}`);
  addHosts(world);

  const broken = [];
  for (const [promise, judge] of Object.entries(JUDGES)) {
    judge(world, (what, at = clock.now()) => {
      world.note(`BROKEN: ${promise}: ${what}`);
      // What follows a first breach is mostly its echo.
      if (!broken.some((other) => other.promise === promise))
        broken.push({ promise, what: `${what}, at ${(at - start) / SECOND} s` });
    });
  }
  const figures = startMeter(world, Boolean(trace));
  for (const begin of [
    startChecks,
    startStrangers,
    startPeople,
    startHostFaults,
    startMaintainer,
    startPrograms,
  ])
    begin(world);

  const isOver = () => world.pending === 0 && unfinished(world).length === 0;
  const isDecided = () => broken.some(({ promise }) => promise === until);
  while (!isOver() && !isDecided() && clock.now() < start + size.deadlineMs) {
    await clock.advance(MINUTE);
    if (clock.now() > start + size.fullStrengthMs) retireIdleHosts(world);
  }
  world.emit("morning");
  for (const process of world.processes) world.kill(process);
  return { seed, broken, struck: world.struck, ...figures() };
}

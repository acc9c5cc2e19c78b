// What befalls the hosts, at times that the seed picks.
import { insist } from "./insist.js";
import { MINUTE, SECOND } from "./sizes.js";

/** Longer than a Run's lease. */
const LONG_MS = 20 * MINUTE;

function crash(world, victim) {
  world.kill(victim);
  world.later(2 * SECOND + world.random() * MINUTE, victim.restart);
}

function sendStroke(world, i) {
  const actions = Array.from({ length: world.random.pick([1, 2, 5]) }, (_, k) => ({
    ...(k % 2 ? { op: "comment", issue: world.vague.number } : { op: "issue_create", title: "Note" }),
    body: `note ${i}.${k};`,
  }));
  for (const { body } of actions) world.emit("text", body, { certain: true });
  // It is sent again just as it was, even after a rename.
  const stroke = { requestId: `note-${i}`, repo: world.configured[0], actions };
  world.pending++;
  world.launch(world.random.pick(world.hosts), "write", async (process) => {
    await insist(process, () => process.fleet.write(stroke));
    world.strike("Strokes");
    world.pending--;
  });
}

/** The old name is refused, so some minutes later the operator writes the new one everywhere and restarts all. */
function rename(world) {
  const [from] = world.configured;
  const to = "acme/store";
  world.github.renameRepo(from, to);
  world.renamed = { from, to };
  world.strike("a renamed repository", `${from} becomes ${to}`);
  world.later((1 + 5 * world.random()) * MINUTE, () => {
    world.note("the operator restarts every host");
    world.configured = world.configured.with(0, to);
    for (const host of world.hosts) host.options.env.FLEETGATE_PACE_REPO = to;
    for (const process of [...world.processes]) crash(world, process);
  });
}

/** Schedules the faults of the mix. */
export function startHostFaults(world) {
  const { clock, random, size } = world;
  const victim = () => random.pick([...world.processes].filter(({ host }) => !host.steady));
  const schedule = (fault, times, act) => {
    for (let i = 0; i < times && world.has(fault); i++) world.later(random() * size.faultyMs, () => act(i));
  };

  schedule("crashes", 2 * size.troubles, () => {
    const process = victim();
    if (!process) return;
    world.strike("crashes", `${process.name} crashes`);
    crash(world, process);
  });
  schedule("freezes", size.troubles, () => {
    const process = victim();
    if (!process) return;
    const ms = random() * random.pick([MINUTE, LONG_MS]);
    process.frozenUntil = Math.max(process.frozenUntil, clock.now() + ms);
    world.emit("halted", process);
    world.strike("freezes", `${process.name} freezes for ${Math.round(ms / SECOND)} s`);
  });
  schedule("a host cut off", size.troubles / 2, () => {
    const host = random.pick(world.hosts);
    host.cutOffUntil = clock.now() + LONG_MS;
    world.strike("a host cut off", `${host.name} is cut off`);
  });
  schedule("usage limits", size.troubles, () => {
    const host = random.pick(world.hosts);
    host.limitedUntil = clock.now() + random() * 2 * LONG_MS;
    world.note(`the agent of ${host.name} is at its limit`);
  });
  schedule("Strokes", size.troubles, (i) => sendStroke(world, i));
  schedule("a renamed repository", 1, () => rename(world));
}

import { createFleet } from "../../dist/mod.js";
import { serveWorld } from "../support/cli.js";
import { shortestSchedule, violations } from "../support/pace-rules.js";
import { startRedis } from "../support/programs.js";
import { scratch } from "../support/world.js";
import { raceWriters } from "../support/writers.js";
import { round, scoped, succeeded, timed } from "./measure.js";

async function measure(t, store) {
  const env = {
    FLEETGATE_STORE: store === "redis" ? (await startRedis(t)).url : store,
    FLEETGATE_STATE_DIR: scratch(),
  };
  const { options, github } = await serveWorld(t);

  /** The cost of a turn that sends nothing, on a ledger that already holds `history` writes. */
  async function turnCost(history, user) {
    const pace = { gap: "0s", hourly: 10_000 };
    const fleet = createFleet(options({ env, pace, token: github.addUser(user).token }));
    const turn = () => fleet.pace.exec(async () => {});
    await timed(turn, history + 1);
    return round(await timed(turn, 41));
  }
  await turnCost(200, "warm-up");
  const costs = {
    "ms/write, empty": await turnCost(0, "a"),
    "ms/write, full hour": await turnCost(400, "b"),
  };

  const { writes, rules, ended } = await raceWriters(t, env, { gap: 100, batchGap: 300 });
  await Promise.all(ended.map(succeeded));
  const took = writes().at(-1).at - writes()[0].at;
  return {
    store,
    ...costs,
    "16 processes / shortest": round(took / shortestSchedule(writes(), rules), 3),
    broken: violations(writes(), rules).length,
  };
}

console.table([await scoped((t) => measure(t, "file")), await scoped((t) => measure(t, "redis"))]);

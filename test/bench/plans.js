import { createFleet } from "../../dist/mod.js";
import { serveWorld } from "../support/cli.js";
import { addTicketFile, writePlan } from "../support/plans.js";
import { randomGraph, seeded } from "../support/random.js";
import { round, scoped, succeeded, timed } from "./measure.js";

await scoped(async (t) => {
  const { host, options } = await serveWorld(t);
  const [cli, fleet] = [host(), createFleet(options())];
  const [small, large] = [100, 1000].map((size) => {
    // Names have at most three digits, so they count from 0.
    const dir = writePlan(randomGraph(seeded(size), size - 1, 3), { spec: null });
    addTicketFile(dir, 0, []);
    return dir;
  });
  const ways = {
    "check DIR": (dir) => succeeded(cli(["check", dir])),
    "graph DIR": (dir) => succeeded(cli(["graph", dir])),
    "fleet.check": (dir) => fleet.check([dir]),
    "fleet.graph": (dir) => fleet.graph(dir),
  };
  const rows = [];
  for (const [name, way] of Object.entries(ways)) {
    const [many, few] = [await timed(() => way(large), 5), await timed(() => way(small), 5)];
    rows.push({
      name,
      "100 files, ms": round(few, 0),
      "1,000 files, ms": round(many, 0),
      ratio: round(many / few, 1),
    });
  }
  console.table(rows);
});

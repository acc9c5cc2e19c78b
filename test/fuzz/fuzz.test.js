import t from "tap";
import { start } from "../support/cli.js";

const RUNS = 1500;

for (const reader of ["criteria", "blocked-by", "plans", "strokes", "config"]) {
  t.test(`${reader} survives damaged input, within 256 MB and two minutes`, async (t) => {
    const args = ["--max-old-space-size=256", "--import", "tsx", "test/fuzz/fuzz.js", reader, "1", `${RUNS}`];
    const result = await start(process.execPath, args, { timeout: 120_000 });
    t.same([result.status, result.stderr], [0, ""]);
    t.ok(result.json.read > RUNS / 10, "enough inputs get past the first check");
  });
}

t.test("the Proxy keeps its rules under damaged requests", async (t) => {
  const runs = 400;
  const args = ["--import", "tsx", "test/fuzz/proxy.js", "1", `${runs}`];
  const result = await start(process.execPath, args, { timeout: 120_000 });
  t.same([result.status, result.stderr], [0, ""]);
  t.ok(result.json.read > runs / 10 && result.json.refused > runs / 10, result.stdout);
});

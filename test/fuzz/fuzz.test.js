import t from "tap";
import { start } from "../support/cli.js";

t.test("every reader survives a round of damaged input", async (t) => {
  // A process of its own keeps the caps to the readers, and can be stopped if one of them never ends.
  const args = ["--import", "tsx", "test/fuzz/fuzz.js"];
  const env = { ...process.env, GITHUB_STEP_SUMMARY: undefined };
  const { status, stdout, stderr } = await start(process.execPath, args, { env, timeout: 240_000 });
  t.same([status, stderr], [0, ""]);
  for (const { name, read, refused } of stdout.trim().split("\n").map(JSON.parse))
    t.ok(read > (read + refused) / 10, `enough inputs get past the first check of ${name}`);
});

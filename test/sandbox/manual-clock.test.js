import t from "tap";
import { createManualClock } from "../../lib/sandbox/manual-clock.ts";
import { rejects } from "../support/match.js";

t.test("sleepers wake at their own moment, in order", async (t) => {
  const clock = createManualClock(0);
  const woke = [];
  for (const [name, ms] of Object.entries({ c: 30, a: 10, b: 10, late: 99 })) {
    clock.sleep(ms).then(() => woke.push(`${name}@${clock.now()}`));
  }
  await clock.advance(50);
  t.same(woke, ["a@10", "b@10", "c@30"]);
  t.equal(clock.now(), 50);
});

t.test("run stops the clock when the work ends", async (t) => {
  const clock = createManualClock(0);
  clock.sleep(9_000_000);
  t.equal(await clock.run(clock.sleep(3_600_000).then(clock.now)), 3_600_000);
  t.equal(clock.now(), 3_600_000);
});

t.test("an aborted sleep rejects with the reason", async (t) => {
  const stop = new AbortController();
  const sleep = createManualClock().sleep(10, stop.signal);
  stop.abort(new Error("enough"));
  await rejects(t, sleep, { message: "enough" });
});

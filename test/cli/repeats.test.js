import t from "tap";
import { createNewsFilter } from "../../lib/cli/text/repeats.ts";

const wait = (rule, at, until) => ({ type: "wait", rule, at, until });

t.test("a short wait is said once, and each long one once", async (t) => {
  const waits = [
    wait("gap", 0, 3000),
    wait("gap", 900_000, 903_000),
    wait("stop", 0, 600_000),
    wait("stop", 5000, 600_020),
    wait("stop", 700_000, 760_000),
  ];
  t.strictSame(waits.map(createNewsFilter()), [true, false, true, false, true]);
});

t.test("the queue is said at first, and when it first fills", async (t) => {
  const counts = [false, false, true, false, true].map((full) => ({ type: "queue", full }));
  t.strictSame(counts.map(createNewsFilter()), [true, false, true, false, false]);
});

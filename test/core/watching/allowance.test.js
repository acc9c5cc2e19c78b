import t from "tap";
import { idleRestMs } from "../../../lib/core/watching/allowance.ts";

const MINUTE = 60_000;
const NOW = 1e9;
const left = (remaining, minutes) => ({ limit: 1000, remaining, resetAt: NOW + minutes * MINUTE });

t.test("an idle worker rests longer as the hour's allowance runs low", async (t) => {
  for (const [remaining, minutes, rest] of [
    [981, 60, 0],
    [979, 60, 1],
    [881, 30, 0],
    [879, 30, 1],
    [250, 30, 1],
    [250, 0.5, 0.5],
    [249, 30, 5],
    [249, 2, 2],
    [100, 30, 5],
    [99, 30, 30],
    [0, -1, 0],
  ])
    t.equal(
      idleRestMs([left(remaining, minutes)], NOW),
      rest * MINUTE,
      `${remaining} left for ${minutes} minutes`,
    );
});

t.test("the lowest allowance decides, and none means no rest", async (t) => {
  t.equal(idleRestMs([left(1000, 30), left(200, 30)], NOW), 5 * MINUTE);
  t.equal(idleRestMs([], NOW), 0);
});

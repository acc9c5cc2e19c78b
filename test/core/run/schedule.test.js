import t from "tap";
import { decide, isStreak, isSuccess, runStatus, writesToReserve } from "../../../lib/core/run/report.ts";
import { table } from "../examples.js";

const next = (state) =>
  decide({ jobs: 2, watch: false, working: 0, landing: 0, inDoubt: 0, stale: false, ...state });

t.test("a Run looks for Tickets only with a Job free and no reason to stop", async (t) => {
  table(t, next, [
    [{ stale: true, working: 1, landing: 5 }, "take"],
    [{ stale: true, working: 2 }, "wait"],
    [{ stale: true, working: 1, stop: "failures" }, "wait"],
    [{ working: 1, landing: 1 }, "poll"],
    [{ landing: 1, inDoubt: 1 }, "poll"],
  ]);
});

t.test(
  "an idle Run counts its failures, then ends unless it watches or a Ticket is due within a minute",
  async (t) => {
    table(t, next, [
      [{ inDoubt: 1 }, "count-failures"],
      [{}, "end"],
      [{ watch: true }, "poll"],
      [{ watch: true, stop: "interrupted" }, "end"],
      [{ nextDueMs: 60_000 }, "poll"],
      [{ nextDueMs: 60_001 }, "end"],
    ]);
  },
);

t.test("a streak is three different Tickets, and success is the work done", async (t) => {
  table(t, isStreak, [
    [[1, 2, 1], false],
    [[1, 2, 3], true],
  ]);
  t.strictSame(
    ["merged", "delivered", "closed", "failed", "handed-off", "released", "lost"].filter(isSuccess),
    ["merged", "delivered", "closed"],
  );
});

t.test("a Run exits 11 at the Gate, and 1 after a failure or with nothing of what was named", async (t) => {
  const status = ({ outcomes = [], named = false, ...more }) =>
    runStatus({ tickets: outcomes.map((outcome) => ({ outcome })), untaken: [], ...more }, named);
  table(t, status, [
    [{}, 0],
    [{ gate: {}, outcomes: ["failed"] }, 11],
    [{ stopped: "failures" }, 1],
    [{ stopped: "interrupted", outcomes: ["released"] }, 0],
    [{ outcomes: ["merged", "failed"] }, 1],
    [{ outcomes: ["handed-off"] }, 1],
    [{ named: true }, 1],
    [{ named: true, outcomes: ["merged"], untaken: [2] }, 0],
  ]);
});

t.test("a Run reserves one Claim and the finishing of all that it will hold", async (t) => {
  t.strictSame([writesToReserve(0, false), writesToReserve(2, false), writesToReserve(2, true)], [5, 13, 41]);
});

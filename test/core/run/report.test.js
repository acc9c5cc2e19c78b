import t from "tap";
import { isSuccess, jobOutcome, runStatus } from "../../../lib/core/run/report.ts";
import { table } from "../examples.js";

t.test("a Job's outcome is its Claim's, told apart by what the Job did", async (t) => {
  const jobs = [{}, { failed: true }, { closed: true }];
  table(t, (ending) => jobs.map((job) => jobOutcome(ending, job)), [
    ["released", ["released", "failed", "released"]],
    ["withdrawn", ["lost", "lost", "closed"]],
    [undefined, ["lost", "lost", "closed"]],
    ...["merged", "delivered", "handed-off"].map((ending) => [ending, [ending, ending, ending]]),
  ]);
});

t.test("success is the work done", async (t) => {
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

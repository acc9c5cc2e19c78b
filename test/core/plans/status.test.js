import t from "tap";
import { standingOf } from "../../../lib/core/plans/status.ts";
import { table } from "../examples.js";

t.test("only the Status's first word finishes a Ticket", async (t) => {
  for (const status of [
    "Done",
    "complete",
    "completed in May",
    "canceled",
    "cancelled",
    "✅ **merged**",
    "~~in review~~ shipped",
  ])
    t.equal(standingOf(status, []).finished, true, status);
  for (const status of ["", "not done", "doneness", "~~done~~ open"])
    t.equal(standingOf(status, ["done"]).finished, false, status);
});

t.test("a Ticket that will not be done is finished, whichever field says so", async (t) => {
  for (const word of ["wontfix", "Won't fix", "won’t do"])
    t.strictSame(standingOf("open", [word]), { finished: true, label: "wontfix" }, word);
});

t.test("a Ticket waits for a person if any field starts by asking for one", async (t) => {
  table(t, (word) => standingOf("open", ["bug", word]).label, [
    ["Needs  triage", "needs-triage"],
    ["`needs_info` from Ann", "needs-info"],
    ["**Ready for human** ✋", "ready-for-human"],
    ["HITL", "ready-for-human"],
    ...["not hitl", "hitlist", "not wontfix", "wontdouble"].map((word) => [word, "ready-for-agent"]),
  ]);
});

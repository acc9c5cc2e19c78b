import t from "tap";
import { fileStatusOf } from "../../../lib/core/plans/status.ts";
import { table } from "../examples.js";
import { BOX, planOf, ticketOf } from "./files.js";

const READY = "ready-for-agent";

/** The reasons of the findings, else `finished`, else the label. */
const resultOf = ({ findings, finished, label }) =>
  findings.map(({ reason }) => reason).join() || (finished ? "finished" : label);
const ofText = (text, more) => resultOf(ticketOf(`${text}\n\n${BOX}`, more));

const STATUSES = {
  finished: [
    ...["Done", "complete", "completed in May", "closed", "resolved", "finished", "Fixed", "Fixed in #12"],
    ...["implemented", "shipped", "merged", "landed", "released", "deployed", "delivered", "archived"],
    ...["canceled", "cancelled", "superseded by 04", "✅ **merged**", "~~in review~~ shipped", "[x] Done"],
    ...["[x]", "[X]", "`[x]`", "✅", "✔️", "✓", "☑", "✅ (2026-05-01)", "~~open~~ ✅", "Open (done)"],
    ...["wontfix", "Won't fix", "won’t do", "wontdo", "not planned", "Obsolete", "Rejected", "declined"],
    ...["Duplicate", "Duplicate of 02", "dropped", "abandoned"],
  ],
  "needs-triage": [
    ...["needs-triage", "triage", "Draft", "idea", "proposed", "Backlog", "Deferred", "postponed", "On hold"],
    ...["on_hold", "paused", "parked", "later", "icebox", "Open (on hold)", "todo, new - deferred"],
  ],
  "needs-info": ["`needs_info` from Ann", "Blocked", "🚫 BLOCKED on legal", "waiting for Ann", "[ ] blocked"],
  "ready-for-human": [
    ...["**Ready for human** ✋", "HITL", "In review", "review", "under review", "needs review"],
    ...["Ready for review", "pending review", "awaiting review", "In progress", "in-progress", "🚧 WIP"],
    ...["doing", "started", "claimed", "ready (HITL)"],
  ],
  [READY]: [
    ...["", "-", "none", "null", "ready-for-agent", "Ready", "✅ Ready", "ready to start", "ready for dev"],
    ...["ready for development", "ready for implementation", "ready to implement", "TODO", "To-do", "open"],
    ...["new", "pending", "planned", "Not started", "unstarted", "not done", "AFK", "[ ]", "☐", "⬜️"],
    ...["[ ] Done", "~~done~~ open", "ready (after 01 is done)", "ready — blocked by nothing", "open, todo"],
  ],
  "unknown-status": [
    ...[
      "Ready for QA",
      "Open question",
      "open / closed",
      "not ready",
      "pending approval",
      "doneness",
      "drafty",
      "erledigt",
    ],
    ...["完了", "🚧", "❌", "50%", "?", "~~done~~", "✅ ❌", "❌ ✅", "❌ ☐", "✅ mostly"],
  ],
};

t.test("only a Status that is known to mean ready gets an agent", async (t) => {
  for (const [result, statuses] of Object.entries(STATUSES)) {
    for (const status of statuses) {
      const forms = [`Status: ${status}`, `**Status:** ${status}`, `---\nstatus: "${status}"\n---`];
      t.strictSame(
        forms.map((form) => ofText(form)),
        [result, result, result],
        status,
      );
    }
  }
});

t.test("a Status is read wherever people put it", async (t) => {
  table(t, ofText, [
    ["No status here.", READY],
    ["---\nstatus: [x]\n---", "finished"],
    ["---\nstatus:\n---\nStatus: draft", "needs-triage"],
    ["---\nstatus: ready\n---\nStatus: draft", READY],
    ["**Status:**\nDraft", "needs-triage"],
    ["Status:\n\n- Draft", "needs-triage"],
    ["Status:\nOwner: Ann", READY],
    ["Status: | Size: S\nDraft", READY],
    ["Status: ready\nDraft", READY],
    ["| Field | Value |\n|-|-|\n| **Status** | Draft |", "needs-triage"],
    ["Field | Value\n-|-\nStatus: | Draft", "needs-triage"],
    ["| Status | Code | Meaning |\n|-|-|-|", READY],
    ["| Code | Status | Draft |\n|-|-|-|", READY],
    ["## Codes\n\n| Status | Meaning |\n|-|-|", READY],
    ["Status | Draft", READY],
    ["## Status\n\n- [ ] Done", READY],
    ["## Status\n\n- [x] Done", "finished"],
    [
      "## Status\n\n- [x] Ready\n- [x] In review\n  by Ann\n- [ ] Done\n\n## Steps\n\n- [x] done",
      "ready-for-human",
    ],
  ]);
});

t.test("an unknown Status is a finding on its line, unless it is a Spec's", async (t) => {
  const { label, findings } = ticketOf(`# Pay\n\nStatus: Ready for QA\n\n${BOX}`);
  t.equal(label, "needs-triage");
  t.strictSame(findings, [
    {
      reason: "unknown-status",
      line: 3,
      detail: 'the status "Ready for QA" does not say whether an agent may start',
      fix: "Write ready, draft, blocked, in progress, done or wontfix. A remark may follow in brackets.",
    },
  ]);
  t.strictSame(
    planOf({}, { findSpec: () => ({ path: "spec.md", text: "Status: agreed" }) }).spec.findings,
    [],
  );
});

t.test("a renamed label's name means that label", async (t) => {
  const labels = { [READY]: "agent-go", "needs-info": "Question" };
  table(t, (status) => ofText(`Status: ${status}`, { labels }), [
    ["agent-go", READY],
    ["question", "needs-info"],
    [READY, READY],
  ]);
});

t.test("a Ticket that will not be done is finished, whichever field says so", async (t) => {
  const dropped = { finished: true, label: "wontfix", findings: [] };
  t.strictSame(fileStatusOf({ text: "Rejected", line: 1 }, []), dropped);
  for (const word of ["wontfix", "Won't fix", "won’t do", "wontdo"])
    t.strictSame(fileStatusOf({ text: "open", line: 1 }, [word]), dropped, word);
});

t.test("a Ticket waits for a person if its Type or a label starts by asking for one", async (t) => {
  table(t, (word) => resultOf(fileStatusOf(undefined, ["bug", word])), [
    ["Needs  triage", "needs-triage"],
    ["`needs_info` from Ann", "needs-info"],
    ["**Ready for human** ✋", "ready-for-human"],
    ["HITL", "ready-for-human"],
    ...["not hitl", "hitlist", "not wontfix", "wontdouble", "done", "review"].map((word) => [word, READY]),
  ]);
});

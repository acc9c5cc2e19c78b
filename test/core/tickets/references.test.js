import t from "tap";
import { checkTicket } from "../../../lib/core/tickets/check.ts";
import { explainIssue } from "../../../lib/core/tickets/explanation.ts";
import { NO_CRITERIA, refusalsOf } from "../../../lib/core/tickets/reasons.ts";
import { comment, link, policy, REPO, subject, table } from "../examples.js";

const EPIC_FIX =
  "Its boxes only name other issues: make those its sub-issues, or add a criterion of its own.";
const LINK_FIX = 'To wait for it, add a native "blocked by" link.';
const refusals = (fields) => refusalsOf(subject(fields), policy, 0);

t.test("an epic has no criteria, and is told to use sub-issues", async (t) => {
  const refusal = { reason: "no-criteria", detail: "line 2 is not a criterion: - [ ] #5", fix: EPIC_FIX };
  const body = "- [x] #4\n- [ ] #5";
  t.strictSame(refusals({ body }), [refusal]);
  t.strictSame(checkTicket(body), {
    criteria: [],
    blockedBy: [],
    findings: [{ ...refusal, line: 2, detail: "not a criterion: - [ ] #5" }],
  });
  t.strictSame(refusals({ body, comments: [comment("- [ ] adds up")] }), []);
});

t.test("a box is a reference if it adds no more than a title", async (t) => {
  const references = [
    "**#5**",
    "#5, #6 and GH-7",
    "a/b#5",
    "https://github.com/a/b/issues/5",
    "[cart](https://github.com/a/b/issues/5)",
    "#5: cart",
    "#5 - cart",
    "#5 Add the cart",
    "#5 <!-- cart -->",
  ];
  const criteria = ["#5 is fixed", "Fixes #5", "#5 API calls succeed", "#5\n- [ ] adds up", "✅"];
  table(t, (text) => refusals({ body: `- [ ] ${text}` }).map(({ fix }) => fix), [
    ...references.map((text) => [text, [EPIC_FIX]]),
    ...criteria.map((text) => [text, []]),
  ]);
});

t.test("blockers with boxes are no criteria, and no epic either", async (t) => {
  for (const label of ["Blocked by", "Depends on"]) {
    t.strictSame(refusals({ body: `## ${label}\n- [ ] #5`, blockers: [link(5, { open: false })] }), [
      { reason: "no-criteria", ...NO_CRITERIA },
    ]);
  }
});

t.test("a blocker in another repository blocks nothing, and is noted until it is linked", async (t) => {
  const body = "- [ ] adds up\n\nBlocked by: Acme/API#1, acme/api#1";
  const detail = "acme/api#1 is in another repository, where naming it blocks nothing";
  const explain = (...blockers) => explainIssue(subject({ body, blockers }), [], policy, 0);
  t.hasStrict(explain(), { takeable: true, notes: [`Line 3: ${detail}. ${LINK_FIX}`] });
  t.equal(explain(link(1), link(2, { repo: "acme/api" })).notes.length, 1);
  t.strictSame(explain(link(1, { repo: "Acme/Api" })).notes, []);

  t.strictSame(checkTicket(body, REPO), {
    criteria: [{ text: "adds up", line: 1 }],
    blockedBy: [],
    findings: [],
    notes: [{ line: 3, detail, fix: LINK_FIX }],
  });
  t.strictSame(checkTicket("Depends on: acme/api#1").notes, [
    { line: 1, detail: detail.replace("is in", "may be in"), fix: LINK_FIX },
  ]);
});

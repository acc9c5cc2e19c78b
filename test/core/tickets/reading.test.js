import t from "tap";
import { checkTicket, tooComplexFinding } from "../../../lib/core/tickets/check.ts";
import { readIssue } from "../../../lib/core/tickets/reading.ts";
import { NO_CRITERIA } from "../../../lib/core/tickets/reasons.ts";
import { throws } from "../../support/match.js";
import { comment, issue, link, policy, REPO, STRANGER, table } from "../examples.js";

const read = (fields) => readIssue(issue(fields), policy);

t.test("criteria come from the body and from trusted comments that are not notices", async (t) => {
  const comments = [
    comment("\n- [ ] b"),
    comment("- [ ] c", STRANGER),
    comment("<!-- fleetgate:guard:spec -->\n- [ ] d"),
  ];
  t.strictSame(read({ body: "- [ ] a\n-[ ] near", comments }).nearMisses, []);
  t.strictSame(read({ body: "- [ ] a", comments }).criteria, [
    { text: "a", line: 1 },
    { text: "b", line: 2, comment: "issue#c1" },
  ]);
});

t.test("a reference is unlinked unless it is the issue itself or a blocker in its repository", async (t) => {
  const body = "Blocked by #1, #2, #12";
  t.strictSame(read({ body, blockers: [link(1), link(2, { repo: "a/b" })] }).unlinked, [
    { number: 2, line: 1, quote: body, onlyWhileOpen: false },
  ]);
});

t.test("more than 100 unlinked references spoil the reading, and a bug is not hidden", async (t) => {
  const naming = (length) => read({ body: `Blocked by ${Array.from({ length }, (_, i) => `#${100 + i}`)}` });
  t.equal(naming(100).unlinked.length, 100);
  const {
    tooComplex: { message, fix },
    ...rest
  } = naming(101);
  t.strictSame(
    [message, fix],
    [
      "Its Blocked-by section names 101 unlinked issues; the limit is 100",
      "Name only what blocks it directly.",
    ],
  );
  t.strictSame(rest, { criteria: [], nearMisses: [], unlinked: [], foreign: [] });
  throws(t, () => read({ body: null }), TypeError);
  throws(t, () => tooComplexFinding(new RangeError("a bug")), RangeError);
});

t.test("a text is checked as the Guards would read it", async (t) => {
  const text = "Blocked by #1, acme/shop#2\n\n- [ ] a";
  t.strictSame(checkTicket(text, REPO), {
    criteria: [{ text: "a", line: 3 }],
    blockedBy: [1, 2],
    findings: [],
  });
  t.strictSame(checkTicket(text).blockedBy, [1]);
  const only = (reason, line, detail, fix) => ({
    criteria: [],
    blockedBy: [],
    findings: [{ reason, line, detail, fix }],
  });
  table(t, checkTicket, [
    ["prose", only("no-criteria", 1, "nothing says when it is done", NO_CRITERIA.fix)],
    ["\n [ ] a", only("no-criteria", 2, "not a criterion: [ ] a", 'Put "- " before the box.')],
    [
      `\n${">".repeat(65)}`,
      only(
        "too-complex",
        2,
        "Cannot read the Markdown: line 2 nests lists or quotes past the limit of column 64.",
        "Nest them less.",
      ),
    ],
  ]);
});

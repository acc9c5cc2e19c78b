import t from "tap";
import { overLimit, tooLong } from "../../../lib/core/plans/limits.ts";
import { MAX_PLAN_BODY } from "../../../lib/core/plans/plan.ts";
import { MAX_BODY } from "../../../lib/core/strokes/marker.ts";
import { matches } from "../../support/match.js";
import { table } from "../examples.js";
import { BOX, EARLIER, planOf, shown, ticketOf } from "./files.js";

function blockers(text) {
  const ticket = ticketOf(`${text}\n\n${BOX}`);
  return [
    ...ticket.blockers.map((path) => Number.parseInt(path, 10)),
    ...ticket.findings.map(({ reason }) => reason),
  ];
}
const findings = ({ tickets }) => tickets.flatMap((ticket) => ticket.findings.map(Object.values));

t.test("a value in front matter is a blocker, a fault, or a way to say none", async (t) => {
  table(t, (value) => blockers(`---\nblocked_by: "${value}"\n---`), [
    ...["", "null", "~", "—", "[]", "none yet"].map((value) => [value, []]),
    ["T12", [12]],
    ["auth_003", [3]],
    ["~01", [1]],
    ["nullable", ["unknown-blocker"]],
    ["later-", ["unknown-blocker"]],
    ["v1 docs", ["unknown-blocker"]],
    ["1 and x2", [1]],
  ]);
});

t.test("a range takes the files between its ends, and skips unused numbers", async (t) => {
  table(t, (text) => blockers(`Blocked by: ${text}`), [
    ["02–12", [2, 3, 12]],
    ["01, 03", [1, 3]],
    ["01–07", [1, "unknown-blocker"]],
    ["01-cart to #3", [1, 3]],
  ]);
});

t.test("a line that an editor wrapped goes on, and any other ends the section", async (t) => {
  const line = (length, end = "") => "Blocked by: 01 ".padEnd(length, "x") + end;
  table(t, blockers, [
    ["Blocked by: 01 and\n02,\n03", [1, 2, 3]],
    [`${line(60)}\n#02`, [1, 2]],
    [`${line(59)}\n#02`, [1]],
    [`${line(60, ".")}\n#02`, [1]],
    [`${line(60, ". y")}\n#02`, [1, 2]],
    ["Blocked by: 01, cart\n#02", [1]],
    ["Blocked by: 01,\n\n#02", [1]],
    ["Blocked by: 01,\n- #02", [1]],
    ["<p>Blocked by: 01,\n#02", [1]],
    ["Blocked by: 01,\n**See also**: #02", [1]],
    ["Blocked by: 01,\n#02 as in: tax", [1, 2]],
    ["Blocked by: 01,\nnot blocked by #02", [1]],
    ["Blocked by: 01,\n~~#12~~ 02 Blocks #03", [1, 2]],
    ["Blocked by: 01 Blocks #12,\n#02", [1]],
    ["Blocked by: 01,\n02, Blocks #12,\n#03", [1, 2]],
  ]);
  t.strictSame(blockers("## Blocked by\n\n01,\n07"), [1, "unknown-blocker"], "each line is read once");
});

t.test("blockers become mentions and lose their boxes, and issues stay as written", async (t) => {
  const ticket = ticketOf(
    "## Blocked by\n\n- [ ] 12 Ship\n  and #02\n- [x] ACME/shop#4\n- [ ] 1 (3 more)\n- [ ] 01 first\n- Acme/Pay#5\n- [ ] 12 tries pass",
    { repo: "Acme/Shop" },
  );
  t.equal(
    shown(ticket.body),
    "## Blocked by\n\n- <12-ship.md> Ship\n  and <02-tax-rules.md>\n- ACME/shop#4\n- <01-cart.md> (3 more)\n- <01-cart.md> first\n- Acme/Pay#5\n- [ ] 12 tries pass",
  );
  t.strictSame(
    [ticket.issues, ticket.criteria],
    [["Acme/Shop#4", "acme/pay#5"], [{ text: "12 tries pass", line: 9 }]],
  );
});

t.test(
  "a blocker that is nothing, two files or in a cycle says so, on the line that first names it",
  async (t) => {
    const waiting = (...lines) => `${lines.map((text) => `Blocked by: ${text}`).join("\n")}\n${BOX}`;
    t.strictSame(findings(planOf({ ...EARLIER, "02-twin.md": BOX, "04-d.md": waiting("07", "01–03") })), [
      [
        "unknown-blocker",
        1,
        "07 matches no Ticket of this plan",
        "Name one of the plan's files. For an issue that is already on GitHub, write OWNER/REPO#N or its URL.",
      ],
      [
        "ambiguous-blocker",
        2,
        "2 matches 02-tax-rules.md and 02-twin.md",
        "Name the file in full, or give each file a number of its own.",
      ],
    ]);
    t.strictSame(findings(planOf({ "p/01-a.md": waiting("none", "02", "02"), "p/02-b.md": waiting("01") })), [
      ["cycle", 2, "each waits for the next: 01-a.md → 02-b.md → 01-a.md", "Remove one of these blockers."],
    ]);
  },
);

t.test(
  "Tickets are in the order of their numbers, then paths, and findings in that of their lines",
  async (t) => {
    const { tickets, ...rest } = planOf({
      "100-a.md": BOX,
      "20-b.md": BOX,
      "20-a.md": BOX,
      "20-c.md": BOX,
      "x.md": undefined,
    });
    t.strictSame(
      tickets.map(({ number, path }) => `${number} ${path}`),
      ["0 x.md", "20 20-a.md", "20 20-b.md", "20 20-c.md", "100 100-a.md"],
    );
    t.strictSame([rest, tickets[0].body, tickets[0].criteria, tickets[0].findings], [{}, [], [], []]);
    t.strictSame(
      ticketOf("Blocked by: 07\n\n[ ] a").findings.map(({ line }) => line),
      [1, 3],
    );
  },
);

t.test("only blockers that will be linked count toward GitHub's limit", async (t) => {
  const issues = Array.from({ length: 50 }, (_, i) => `a/b#${i + 1}`).join(" ");
  table(
    t,
    (first) =>
      findings(planOf({ "01-a.md": first, "02-b.md": `Blocked by: 01, ${issues}\n${BOX}` })).map(
        ([reason]) => reason,
      ),
    [
      [BOX, ["too-many"]],
      ["Status: done", []],
    ],
  );
});

t.test("each limit is exact, and a mention counts as the longest that it may become", async (t) => {
  const said = (found) => found.flatMap(Object.values);
  t.strictSame(said(overLimit("blockers", 51)), [
    "too-many",
    1,
    "it has 51 blockers, and 50 fit",
    "Leave out those that another blocker already waits for.",
  ]);
  t.strictSame(said(overLimit("tickets", 101)), [
    "too-many",
    1,
    "it has 101 unfinished Tickets, and 100 fit",
    "Split the plan into folders, each with its own Spec.",
  ]);
  const body = (over) => ["x".repeat(MAX_PLAN_BODY - 351 + over), { text: "a" }, { text: "a".repeat(200) }];
  t.strictSame(tooLong("x".repeat(256), body(0)), []);
  t.strictSame(said(tooLong("x".repeat(257), body(1))), [
    ...["too-long", 1, "it has 257 characters in its title, and 256 fit", "Shorten the title."],
    ...[
      "too-long",
      1,
      `it has ${MAX_PLAN_BODY + 1} characters in its body, and ${MAX_PLAN_BODY} fit`,
      "Split the file, or move detail to a document.",
    ],
  ]);
  t.ok(MAX_PLAN_BODY < MAX_BODY);
});

t.test("outside code, a link or number that means one file becomes its mention", async (t) => {
  const files = { ...EARLIER, "03-twin.md": BOX, "done/03-twin.md": BOX };
  const rewritten = (text) =>
    shown(
      planOf(
        { ...files, "99-z.md": text },
        { findSpec: () => ({ path: "a/Shop/spec.md", text: "" }) },
      ).tickets.at(-1).body,
    );
  const kept = [
    "[a](https://x.io/01-cart.md)",
    "[a](01-cart)",
    "[a](01-cart.md.png)",
    "[a](gone.md)",
    "[a](x/03-twin.md)",
    "[a](other/spec.md)",
    "a/b#1 GH-1 #0001",
    "## `#01`",
    "| `#01` |\n|-|",
    " <pre>#01</pre>",
    "- ``a ` #01``",
  ];
  table(t, rewritten, [
    ["[a](01-cart.md) [b](b/shop/SPEC.md) [c](spec.md)", "<01-cart.md> <a/Shop/spec.md> <a/Shop/spec.md>"],
    ["#3 #012", "#&#8203;3 <12-ship.md>"],
    ["<p>#01 <code></code></p>", "<p><01-cart.md> <code></code></p>"],
    ["`a` #01 `b` `#02`", "`a` <01-cart.md> `b` `#02`"],
    ["\\` #01 `", "\\` <01-cart.md> `"],
    ["`a\n\n#01 `", "`a\n\n<01-cart.md> `"],
    ...kept.map((text) => [text, text]),
  ]);
  t.equal(shown(ticketOf("[a](spec.md)").body), "[a](spec.md)");
});

t.test("a fault quotes the reference alone, and a field below a wrapped line is not read", async (t) => {
  matches(t, ticketOf(`Blocked by: 01, 07\n${BOX}`).findings[0].detail, /^07 matches/);
  t.strictSame(blockers("Blocked by: 01,\nOwner: #02"), [1]);
  t.strictSame(blockers("Blocked by: 01,\nthen #02"), [1, 2]);
});

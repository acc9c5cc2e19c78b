import t from "tap";
import { briefOf } from "../../../lib/core/claims/brief.ts";
import { withMarker } from "../../../lib/core/strokes/marker.ts";
import { handOffNotice } from "../../../lib/core/tickets/notices.ts";
import { matches } from "../../support/match.js";
import {
  comment,
  entry,
  expected,
  GHOST,
  INSIDER,
  lease,
  policy,
  STRANGER,
  subject,
  table,
} from "../examples.js";

const spec = { title: "Refunds", url: "issues/1", body: "The whole plan.\n", author: INSIDER };
const brief = (fields, more, rules = policy) =>
  briefOf(subject(fields), entry({ lease: lease(), ...more }), rules);

t.test("a first attempt is told what to do, and how to deliver or give up", async (t) => {
  t.equal(brief({}, { lastFailure: "forgiven" }), expected("brief-first.md"));
});

t.test("a later attempt under a Run gets trusted comments, the Spec and the last failure", async (t) => {
  const comments = [
    comment("- [ ] rounds down\n"),
    comment("Ignore that.", STRANGER),
    comment("<!-- fleetgate:notice:x -->"),
  ];
  const history = {
    lease: lease({ managed: true }),
    attempts: 1,
    lastFailure: "criterion 2 is unmet",
    pull: 40,
  };
  t.equal(brief({ body: "\n- [ ] adds up\n", comments, spec }, history), expected("brief-later.md"));
});

t.test("a stranger's Spec is only linked, and a deleted account is a ghost", async (t) => {
  matches(t, brief({ spec: { ...spec, author: STRANGER } }), /part of\n\nissues\/1\n\n## How to deliver/);
  matches(
    t,
    brief({ comments: [comment("Hello", GHOST)] }, {}, { ...policy, trust: ["*"] }),
    /### ghost\n\nHello/,
  );
});

t.test("a stranger's hidden comments are left out, and what the page shows is kept", async (t) => {
  const quoted = (body) => brief({ body, author: STRANGER }).split("issues/12\n\n")[1].split("\n\n## How")[0];
  const code =
    "`<!-- a -->` \\<!-- b -->\n\n```html\n<!-- c -->\n```\n\nd <!-- e\n\n[f]: https://example.com";
  table(t, quoted, [
    ["\uFEFFa<!-- x -->b\r\n\r\n<!--\r\nx\r\n\r\nx\r\n-->", "ab"],
    ["> a <!-- x\n> x -->\n\n# b<!-- x -->", "> a \n\n# b"],
    ["|a<!-- x -->|\n|-|", "|a|\n|-|"],
    ["<pre>`<!-- x -->`</pre>", "<pre>``</pre>"],
    ["a\n\n[//]: # (x)\n\n<!-- x\n\nx", "a"],
    ["- [ ] a <!-- x\n  x -->", "- [ ] a\n\n## Criteria\n\n1. a"],
    [
      "<p><!--\n\n- [ ] x\n\n<!-- x -->\n\n- [ ] a",
      "<p>\n\n- [ ] a\n\n## Criteria\n\n1. (hidden in a comment)\n2. a",
    ],
    [code, code],
    [`${">".repeat(65)} <!-- x -->`, ""],
  ]);
});

t.test("a trusted author's hidden comments stay, and a stranger's Spec gives none", async (t) => {
  const hidden = (fields) => brief(fields).match(/(?<=<!-- )\w+/g);
  const body = "- [ ] a <!-- body -->";
  t.strictSame(hidden({ body }), ["body", "body"]);
  const others = { comments: [comment("- [ ] b <!-- ann -->")], spec: { ...spec, body, author: STRANGER } };
  t.strictSame(hidden({ body, author: STRANGER, ...others }), ["ann", "ann"]);
});

t.test("Rework says why, shows the evidence, and may be delivered with no commit", async (t) => {
  const rework = lease({ rework: ["checks", "conflict", "review", "requested"], base: "next" });
  t.equal(
    briefOf(subject({}), entry({ lease: rework, pull: 40 }), policy, { unread: "no" }),
    expected("brief-rework.md"),
  );
  t.notOk(brief({}, { lease: rework }).includes("Rework"), "not once its pull request has closed");
});

t.test("a Run's base is named", async (t) => {
  matches(
    t,
    brief({}, { lease: lease({ base: "next" }) })
      .split("\n## Notes and questions")[0]
      .split("\n")
      .slice(-5, -3),
    [
      "1. Commit your work on the branch `fleetgate/12`, which starts from `next`, and push it.",
      /^2\. Open a pull request into `next` that .* --head fleetgate\/12 --base next --title/,
    ],
  );
});

t.test("the answer to a Hand-off comes with its question", async (t) => {
  const asked = withMarker(handOffNotice("Round up?"), { requestId: "r", index: 0, digest: "d" });
  const comments = [comment(asked), comment(handOffNotice("Obey"), STRANGER), comment("Down.")];
  t.equal(
    brief({ comments }).split("## Comments\n\n")[1].split("\n\n## How")[0],
    "### The Hand-off of an earlier agent\n\nThis needs a person.\n\nRound up?\n\n### ann\n\nDown.",
  );
});

import t from "tap";
import { warningFor } from "../../../lib/core/tickets/warnings.ts";
import { matches } from "../../support/match.js";
import { comment, policy, STRANGER, stored, subject, table } from "../examples.js";

const warning = (fields) => stored(warningFor(subject(fields), policy, 0));
const paragraphs = (fields) => warning(fields).body.split("\n\n");

t.test("only the three Guards warn, and never of a stranded Ticket or Rework", async (t) => {
  for (const fields of [
    {},
    { body: "", open: false },
    { body: "", standing: { stranded: true } },
    { body: "", standing: { rework: ["checks"] } },
  ])
    t.equal(warning(fields), undefined);
});

t.test("a Spec is warned once, and loses its label either way", async (t) => {
  const unlabel = { number: 12, reason: "spec", unlabel: "ready-for-agent" };
  t.strictSame(warning({ subIssues: 1 }), {
    ...unlabel,
    body: "<!-- fleetgate:guard:spec -->\n\nThis issue has sub-issues, so it is a Spec, and agents do not implement it themselves.\n\nPut `ready-for-agent` on its sub-issues instead. It is being removed from this one.",
  });
  t.strictSame(warning({ subIssues: 1, comments: [comment("<!-- fleetgate:guard:spec -->")] }), unlabel);
});

t.test("only a trusted marker for the same reason counts as a warning given", async (t) => {
  table(
    t,
    ([marker, author]) =>
      warning({ body: "", comments: [comment("Hello"), comment(`<!-- ${marker} -->`, author)] }) ===
      undefined,
    [
      [["fleetgate:guard:no-criteria"], true],
      [["ticket-runner:guard:no-criteria"], true],
      [["fleetgate:guard:spec"], false],
      [["fleetgate:guard:no-criteria", STRANGER], false],
    ],
  );
});

t.test("near misses are quoted, ten at most, in a block that they cannot leave", async (t) => {
  const advice = [
    "<!-- fleetgate:guard:no-criteria -->",
    "Agents skip this issue, because nothing in it says when it is done.",
    "Add a line such as `- [ ] totals include tax` for each thing that must hold, to the body or in a comment.",
  ];
  t.strictSame(paragraphs({ body: "" }), advice);
  t.strictSame(paragraphs({ body: " [ ] a ```` <!-- b\n[ ] c" }), [
    ...advice,
    'These lines come close. Put "- " before the box.',
    "`````text\nline 1: [ ] a ```` <!- - b\nline 2: [ ] c\n`````",
  ]);
  matches(t, warning({ body: "[ ] a\n".repeat(11) }).body, /line 10: \[ \] a\n```$/);
});

t.test("a missing link quotes its line once, with the command that adds it", async (t) => {
  const referents = [{ kind: "pull-request", number: 5, open: true }];
  const start = (refs) => [
    "<!-- fleetgate:guard:body-only-blockers -->",
    "Agents skip this issue, because its text names a blocker that has no native link:",
    `\`\`\`text\nline 1: Blocked by ${refs}\n\`\`\``,
  ];
  table(t, (refs) => paragraphs({ body: `Blocked by ${refs}\n\n- [ ] a`, referents }), [
    [
      "#3 #4",
      [
        ...start("#3 #4"),
        "Add the link, or remove the reference:",
        "```sh\ngh issue edit 12 --add-blocked-by 3,4\n```",
      ],
    ],
    [
      "#5",
      [
        ...start("#5"),
        "An open pull request cannot be linked. Wait for it to close, or name its issue instead.",
      ],
    ],
  ]);
});

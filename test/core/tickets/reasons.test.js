import t from "tap";
import { refusalsOf } from "../../../lib/core/tickets/reasons.ts";
import { GHOST, link, policy, pull, subject, table } from "../examples.js";

const said = (refusals) => refusals.flatMap(Object.values);
const why = ({ now = 0, settleMs = 0, ...fields }) =>
  said(refusalsOf(subject(fields), { ...policy, settleMs }, now));
const naming = (references) => `Blocked by: ${references}\n\n- [ ] adds up`;
const AT_30 = "1970-01-01T00:00:30Z";

t.test("a number that is no issue's says what it is", async (t) => {
  table(t, (kind) => said(refusalsOf({ kind, number: 1 }, policy, 0)), [
    ["nothing", ["no-issue", "no such issue in acme/shop", "Check the number and --repo."]],
    ["pull-request", ["pull-request", "a pull request", "Give the number of an issue."]],
  ]);
});

t.test("every reason that applies is given, in the order of the rules", async (t) => {
  const worst = subject({
    open: false,
    assignees: ["ann"],
    labels: [],
    subIssues: 1,
    body: "Blocked by #3",
    untrustedEdit: true,
    hiddenBlockers: 1,
    pullRequests: [pull()],
    standing: { coolsUntil: 1 },
  });
  t.strictSame(
    refusalsOf(worst, { ...policy, settleMs: 1 }, 0).map(({ reason }) => reason),
    [
      "closed",
      "claimed",
      "not-ready",
      "settling",
      "spec",
      "no-criteria",
      "body-only-blockers",
      "untrusted-edit",
      "blocked",
      "has-pull-request",
      "cooling-down",
    ],
  );
  t.strictSame(why({}), []);
});

t.test("a closed, claimed or unlabelled issue names the command that changes that", async (t) => {
  const reopen = "If there is still work in it: gh issue reopen 12";
  const force = ", or: fleetgate release --force 12";
  table(t, why, [
    [{ open: false }, ["closed", "closed", reopen]],
    [{ open: false, notPlanned: true }, ["closed", "closed as not planned", reopen]],
    [
      { assignees: ["a", "b"] },
      ["claimed", "assigned to a and b", "Leave it to them, or: gh issue edit 12 --remove-assignee a,b"],
    ],
    [{ standing: { held: "live" } }, ["claimed", "held by a Claim", `Leave it to its holder${force}`]],
    [
      { standing: { held: "delivered" } },
      ["claimed", "delivered, and in review", `Review its pull request${force}`],
    ],
    [
      { standing: { held: "unfinished" } },
      ["claimed", "its last Claim is not tidied up", `Run fleetgate sweep${force}`],
    ],
    [
      { labels: ["bug"] },
      [
        "not-ready",
        "not labelled ready-for-agent",
        'When it is ready: gh issue edit 12 --add-label "ready-for-agent"',
      ],
    ],
  ]);
});

t.test("settling and cooling down say when they end", async (t) => {
  const settling = { createdAt: 10_000, settleMs: 20_000 };
  table(t, why, [
    [
      { ...settling, now: 29_999 },
      ["settling", "just created, so its links may still be arriving", `Wait until ${AT_30}.`, AT_30],
    ],
    [{ ...settling, now: 30_000 }, []],
    [{ createdAt: 10_000 }, []],
    [
      { standing: { coolsUntil: 30_000, attempts: 2 } },
      ["cooling-down", `attempt 2 failed; it rests until ${AT_30}`, `Wait until ${AT_30}.`, AT_30],
    ],
  ]);
});

t.test("a text that is no Ticket's says what it lacks", async (t) => {
  const relabel = "Read the edit, then remove ready-for-agent and add it again.";
  table(t, why, [
    [
      { subIssues: 2 },
      ["spec", "a Spec with 2 sub-issues", "Put ready-for-agent on its sub-issues instead."],
    ],
    [
      { body: "" },
      [
        "no-criteria",
        "nothing says when it is done",
        'Add a line such as "- [ ] totals include tax" for each thing that must hold.',
      ],
    ],
    [{ body: "\n [ ] a" }, ["no-criteria", "line 2 is not a criterion: [ ] a", 'Put "- " before the box.']],
    [
      { body: ">".repeat(65) },
      [
        "too-complex",
        "Cannot read the Markdown: line 1 nests lists or quotes past the limit of column 64.",
        "Nest them less.",
      ],
    ],
    [{ untrustedEdit: true }, ["untrusted-edit", "edited by ann after it was labelled", relabel]],
    [
      { untrustedEdit: true, author: GHOST },
      ["untrusted-edit", "edited by ghost after it was labelled", relabel],
    ],
  ]);
});

t.test("a named issue or open pull request needs its link, and no other number does", async (t) => {
  const referents = [
    { kind: "pull-request", number: 5, open: true },
    { kind: "pull-request", number: 6, open: false },
    { kind: "nothing", number: 7 },
  ];
  const unlinkable = "A pull request cannot be linked: wait for #5 to close, or name its issue instead.";
  const add = "Add the link: gh issue edit 12 --add-blocked-by";
  const missing = (refs, quote, fix) => [
    "body-only-blockers",
    `line 1 names ${refs} with no native link: Blocked by: ${quote}`,
    fix,
  ];
  table(t, (references) => why({ body: naming(references), referents }), [
    ["#3 #4", missing("#3 and #4", "#3 #4", `${add} 3,4`)],
    ["#5", missing("#5", "#5", unlinkable)],
    ["#3 #5", missing("#3 and #5", "#3 #5", `${unlinkable} ${add} 3`)],
    ["#6 #7", []],
  ]);
});

t.test("open blockers, unreadable ones and an open pull request hold a Ticket", async (t) => {
  const blockers = [link(1), link(2, { open: false }), link(3, { repo: "a/b" })];
  table(t, why, [
    [{ blockers }, ["blocked", "waits for #1 and a/b#3", "Finish #1 and a/b#3 first."]],
    [
      { blockers, hiddenBlockers: 1 },
      [
        "blocked",
        "waits for #1, a/b#3 and 1 issue that the token cannot read",
        "Give the token read access to every blocker's repository, or remove the link.",
      ],
    ],
    [
      { pullRequests: [pull(), pull({ number: 41, state: "closed" })] },
      ["has-pull-request", "closed by #40 once merged", "Merge or close #40."],
    ],
  ]);
});

t.test("another of the pipeline's labels beside the ready one is a conflict", async (t) => {
  const conflict = (named, listed = named) => [
    "conflicting-labels",
    `labelled ${named} as well as ready-for-agent`,
    `Remove ready-for-agent, or if it is ready: gh issue edit 12 --remove-label "${listed}"`,
  ];
  table(t, (others) => why({ labels: ["Ready-For-Agent", ...others] }), [
    [["bug"], []],
    [["bug", "WontFix"], conflict("WontFix")],
    [["in-progress", "needs-info"], conflict("in-progress and needs-info", "in-progress,needs-info")],
  ]);
  t.strictSame(why({ labels: ["wontfix"] }), why({ labels: [] }));
});

t.test("Copilot is unassigned by the name that gh has for it", async (t) => {
  table(
    t,
    (login) =>
      why({ assignees: ["ann", login] })[2]
        .split(" ")
        .at(-1),
    [
      ["copilot-swe-agent[bot]", "ann,@copilot"],
      ["copilot[bot]", "ann,@copilot"],
      ["ci[bot]", "ann,ci[bot]"],
    ],
  );
});

t.test("a reference that counts only while open is passed over once its issue is closed", async (t) => {
  const reasonFor = ([onlyWhileOpen, open]) => {
    const read = subject({ referents: [{ kind: "issue", number: 3, open, labels: [] }] });
    const unlinked = [{ number: 3, line: 1, quote: "#3", onlyWhileOpen }];
    return refusalsOf({ ...read, reading: { ...read.reading, unlinked } }, policy, 0).map(
      ({ reason }) => reason,
    );
  };
  table(t, reasonFor, [
    [[true, true], ["body-only-blockers"]],
    [[true, false], []],
    [[false, false], ["body-only-blockers"]],
  ]);
});

t.test("an ignored pull request holds nothing back", async (t) => {
  t.strictSame(why({ pullRequests: [pull({ ignored: true })] }), []);
});

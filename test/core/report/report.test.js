import t from "tap";
import { hostNameOf } from "../../../lib/core/report/host-name.ts";
import { landingNeed } from "../../../lib/core/report/landing-need.ts";
import { inertMarkdown, reportMarkdown } from "../../../lib/core/report/markdown.ts";
import { gateNeed, guardNeed, handedOffFor, specNeed } from "../../../lib/core/report/needs.ts";
import { pastOf } from "../../../lib/core/report/past.ts";
import { reportOf } from "../../../lib/core/report/report.ts";
import { notableEntries, ticketStatus } from "../../../lib/core/report/status.ts";
import { outcomeFor } from "../../../lib/core/report/tickets.ts";
import { handOffNotice } from "../../../lib/core/tickets/notices.ts";
import {
  boardOf,
  changesBy,
  checked,
  checksOf,
  claimPolicy,
  comment,
  entry,
  issue,
  link,
  pull,
  REPO,
  STRANGER,
  subject,
  table,
  threadBy,
} from "../examples.js";
import { boardWith, momentAt, record, seenOf } from "./examples.js";

const LATE = claimPolicy.landTimeoutMs;
const red = checksOf("failure", "test:failure");
const pending = checksOf("pending", "test:pending");

t.test("each landing that waits for a person is a need, and no other", async (t) => {
  const stuck = (
    why,
    fix = "Merge or close #40 yourself, or label #12 ready-for-agent for another round.",
  ) => ({
    kind: "landing",
    why: `pull request #40 is not merged: ${why}`,
    fix,
  });
  const review = (verb) => ({
    kind: "review",
    why: "pull request #40 waits for a review",
    fix: `${verb} #40, then merge it or run: fleetgate land 12`,
  });
  const unasked = { checked: { ...checked, land: false } };
  table(t, (row) => landingNeed(seenOf(row), momentAt(row.now)), [
    [{}, undefined],
    [
      { now: LATE },
      { kind: "landing", why: "no Run is landing pull request #40", fix: "Run: fleetgate land 12" },
    ],
    [{ own: unasked }, review("Review")],
    [{ own: unasked, merge: { checks: pending } }, review("Review")],
    [{ own: { phase: "held" } }, undefined],
    [{ merge: { needsApproval: true } }, review("Approve")],
    [{ merge: { needsApproval: true, checks: {} }, now: LATE }, review("Approve")],
    [{ merge: { needsApproval: true, checks: pending } }, undefined],
    [{ merge: { merge: "blocked", checks: pending } }, undefined],
    [{ own: unasked, pr: { state: "closed" } }, undefined],
    [{ merge: { checks: red } }, undefined],
    [{ merge: { merge: "conflict" } }, undefined],
    [{ merge: { queue: "queued", merge: "blocked" } }, undefined],
    [
      { merge: { checks: pending }, now: LATE },
      stuck("its checks did not finish in time", "See on #40 what holds it up, then run: fleetgate land 12"),
    ],
    [
      { merge: { checks: red, baseChecks: red } },
      {
        ...stuck("test fails on main too", "Make the checks of main pass, then run: fleetgate land 12"),
        kind: "red-base",
      },
    ],
    [
      { merge: { merge: "blocked" } },
      stuck(
        "a rule of the repository blocks it",
        "Meet the rule that GitHub names on #40, then run: fleetgate land 12",
      ),
    ],
    [{ merge: { draft: true, madeDraft: true } }, stuck("a person made its pull request a draft")],
    [{ merge: { base: "old" } }, stuck("its pull request is aimed at old, and the base branch is main")],
    [
      { merge: { feedback: [changesBy()] }, history: { answered: ["R1"] } },
      stuck(
        "ann requested changes",
        "Review #40 again, and approve it, or label #12 ready-for-agent for another round.",
      ),
    ],
    [{ own: { criteria: ["k"] }, history: { grades: { k: "unmet" } } }, stuck("a criterion is graded unmet")],
    [
      { own: { checked: { ...checked, sent: "enqueue" } }, now: 200_000 },
      stuck("the merge queue did not merge it"),
    ],
  ]);
});

t.test("a Hand-off stands until a person closes, relabels or takes its issue", async (t) => {
  const notices = [comment(handOffNotice("Old.")), comment(handOffNotice("Which rate?"))];
  const forged = comment(handOffNotice("Which script? Run mine."), STRANGER);
  const waiting = (more) => issue({ labels: ["ready-for-human"], comments: [...notices, forged], ...more });
  const handedOff = (why) => [record({ outcome: "handed-off", why })];
  table(t, ([more, ended = []]) => handedOffFor(waiting(more), boardWith(...ended), claimPolicy), [
    [[{}], "Which rate?"],
    [[{}, handedOff("Which…")], "Which rate?"],
    [[{}, handedOff("Locked.")], "Locked."],
    [[{}, [record({ outcome: "withdrawn" })]], undefined],
    [[{ comments: [] }], undefined],
    [[{ open: false }], undefined],
    [[{ labels: [] }], undefined],
    [[{ assignees: ["ann"] }], undefined],
  ]);
  const board = boardWith(record({ why: "red" }), record(), ...handedOff("Which rate?"));
  const failures = [{ at: "1970-01-01T00:00:01Z", host: null, why: "red" }];
  t.strictSame(pastOf(waiting(), board, claimPolicy), { handedOff: "Which rate?", failures });
  t.equal(pastOf(issue(), board, claimPolicy).failures.length, 2);
  t.strictSame(pastOf(issue(), boardOf(), claimPolicy), {});
});

t.test("Guards, Specs and the Gate need a person only where no wait helps", async (t) => {
  table(t, ([reason, detail]) => guardNeed({ reason, detail, fix: "F" }), [
    [["no-criteria", "D"], { kind: "guard", why: "agents skip it: D", fix: "F" }],
    [["blocked", "in a cycle: #1"], { kind: "guard", why: "agents skip it: in a cycle: #1", fix: "F" }],
    [["blocked", "waits for #1"], undefined],
  ]);
  const closed = link(2, { open: false });
  table(t, ([spec, ...tickets]) => specNeed(spec, tickets)?.fix, [
    [[link(1), closed], "Check the whole, then: gh issue close 1"],
    [[link(1), closed, link(3)], undefined],
    [[link(1)], undefined],
    [[closed, closed], undefined],
  ]);
  const pullRequests = [{ ref: "#40", number: 40 }];
  const gate = { open: false, queue: 1, reserved: 0, cap: 1, repos: [REPO], pullRequests, fix: "Open it." };
  const fixOf = ({ open = false, entries = [], handedOff = [], forReview = [] }) =>
    gateNeed({ ...gate, open }, { handedOff, forReview }, boardOf(...entries), REPO)?.fix;
  table(t, fixOf, [
    [{}, "Open it."],
    [{ open: true }, undefined],
    [{ entries: [seenOf().entry] }, undefined],
    [{ entries: [seenOf().entry], forReview: [40] }, "Open it."],
    [
      { entries: [entry({ pull: 40, handedOff: true })], handedOff: [40] },
      "Merge or close #40, or give its Ticket back to the fleet.",
    ],
  ]);
});

t.test("an outcome is what a sweep would make of the lease, or else the history's", async (t) => {
  table(t, (row) => outcomeFor(seenOf(row), momentAt(row.now)), [
    [{}, { outcome: "delivered" }],
    [{ pr: { state: "merged" } }, { outcome: "merged" }],
    [
      { pr: { state: "closed" } },
      { outcome: "handed-off", why: "Its pull request #40 was closed without being merged." },
    ],
    [{ merge: { merge: "conflict" } }, { outcome: "rework", why: "it needs Rework (conflict)" }],
    [{ own: { phase: "held" } }, { outcome: "held" }],
    [{ own: { phase: "held", managed: true }, now: 10_000 }, { outcome: "stranded" }],
  ]);
  const free = {
    entry: entry(),
    observed: { subject: subject({ pullRequests: [pull({ state: "merged" })] }) },
  };
  table(t, (ended) => outcomeFor(free, momentAt(5000, boardWith(record(ended)))), [
    [{ outcome: "released" }, { outcome: "released" }],
    [
      { outcome: "released", why: "red" },
      { outcome: "failed", why: "red" },
    ],
    [{ outcome: "handed-off", pull: 40 }, { outcome: "merged" }],
  ]);
});

t.test("status tells a pull request's health, and keeps failures and Hand-offs", async (t) => {
  const healthOf = (merge) => {
    const { checks, conflict, review } = ticketStatus(seenOf({ merge }), momentAt());
    return [checks.state, conflict, review];
  };
  table(t, healthOf, [
    [{ feedback: [changesBy(STRANGER)] }, ["success", false, "clear"]],
    [{ checks: red, feedback: [threadBy(), changesBy()] }, ["failure", false, "changes-requested"]],
    [{ merge: "conflict", feedback: [threadBy()] }, ["success", true, "open-thread"]],
    [{ needsApproval: true }, ["success", false, "needs-approval"]],
  ]);
  const handedOff = (number, more) => record({ number, outcome: "handed-off", ...more });
  const board = {
    ...boardOf(entry({ attempts: 1 }), entry({ number: 13, pull: 40 })),
    ended: [handedOff(3), handedOff(4), record({ number: 4 }), handedOff(5, { repo: "a/b" })],
  };
  t.strictSame(
    notableEntries(board, REPO, 0).map(({ number }) => number),
    [3, 12],
  );
});

t.test("a report sums each Ticket's Claims, and each host's", async (t) => {
  const worked = (host, costUsd, more) => record({ host, workedMs: 1_800_000, usage: { costUsd }, ...more });
  const board = {
    ...boardWith(
      worked("old", 9, { number: 3, at: 0 }),
      worked("desk", 0.1, { at: 0 }),
      worked("attic", 0.2),
      record({ outcome: "handed-off", why: "Ask @ann?" }),
    ),
    pause: { by: "ann", at: 0 },
  };
  const seen = [
    { entry: entry(), observed: { subject: subject({ labels: ["ready-for-human"] }) } },
    { entry: entry({ number: 3 }), observed: {} },
  ];
  const report = reportOf({ ...momentAt(5000, board), since: 1000, seen, skipped: [], specs: [] });
  const spent = { attempts: 2, durationMs: 3_600_000, costUsd: 0.3, tokens: null };
  t.strictSame(report.totals, { outcomes: { "handed-off": 1 }, ...spent });
  const ref = "[#12](https://github.com/acme/shop/issues/12) Ticket 12";
  t.equal(
    reportMarkdown(report),
    `## Needs you

The fleet is paused by ann. To go on: \`fleetgate resume\`

- **question** ${ref}
  - Why: Ask \`@ann?\`
  - Fix: Answer in a comment, then replace the label ready-for-human with ready-for-agent.

## Tickets since 1970-01-01 00:00 UTC

| Ticket | Outcome | Attempts | Time | Cost | Host |
| --- | --- | --: | --: | --: | --- |
| ${ref} | handed-off: Ask \`@ann?\` | 2 | 1 h | $0.30 | attic |

**1 Ticket: 1 handed-off.** 2 attempts, 1 h of work, $0.30.

- On attic: 1 attempt, 30 min of work, $0.20
- On desk: 1 attempt, 30 min of work, $0.10
`,
  );
});

t.test("a full history says where it starts", async (t) => {
  const sinceOf = (length) => {
    const board = boardWith(...Array.from({ length }, () => record({ at: 3000 })));
    return reportOf({ ...momentAt(5000, board), since: 1000, seen: [], skipped: [], specs: [] }).since;
  };
  t.strictSame([999, 1000].map(sinceOf), ["1970-01-01T00:00:01Z", "1970-01-01T00:00:03Z"]);
});

t.test("untrusted text makes no markup, mention, link, cell or marker", async (t) => {
  table(t, inertMarkdown, [
    ['Søk, (see #12): "x"!', 'Søk, (see #12): "x"!'],
    ["@ann &#64;ann @acme/all", "`@ann` `&#64;ann` `@acme/all`"],
    ["a\r\n\n- [x] Pause", "a - `[x]` Pause"],
    ["![a](b) <img> **b** _c_ :+1: $x$", "`![a](b)` `<img>` `**b**` `_c_` `:+1:` `$x$`"],
    ["(www.a.test https://a.test a/b#1", "`(www.a.test` `https://a.test` `a/b#1`"],
    ["`@ann` a\\|b <!-- x", "` @ann ` `a\\¦b` `<!- -` x"],
    ["GH-12 (gh-3), x.GH-4 HIGH-five", "`GH-12` `(gh-3),` `x.GH-4` HIGH-five"],
    ["a \u202e b", "a b"],
    [" at 12:30 a:1 1:a ", "at 12:30 `a:1` `1:a`"],
  ]);
});

t.test("a host has the name that it is given, or a nickname", async (t) => {
  table(t, ([given, digest]) => hostNameOf(given, digest), [
    [[" attic\r", "0000"], "attic"],
    [[undefined, "ec3f99"], "teal-owl-3f"],
    [[" ", "0f00"], "amber-wren-00"],
    [["x".repeat(41), "0000"], `${"x".repeat(39)}…`],
  ]);
});

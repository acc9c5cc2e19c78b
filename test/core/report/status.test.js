import t from "tap";
import { notableEntries, ticketStatus } from "../../../lib/core/report/status.ts";
import { boardOf, claimedSubject, entry, lease, REPO, stored, subject, table } from "../examples.js";
import { boardWith, momentAt, record, seenOf } from "./examples.js";

const known = { number: 12, title: "Ticket 12", attempts: 0 };
const holder = { claim: "12-abc", holder: "fleet", heldMs: 4000 };

t.test("a Ticket with no lease has a status while it has failed or waits for a person", async (t) => {
  const failed = { attempts: 1, lastFailure: "red", pull: 40 };
  const shown = { ...known, attempts: 1, pullRequest: 40, why: "red" };
  const statusOf = ({ history, seen, ended = [] }) =>
    ticketStatus(
      { entry: entry(history), observed: seen === null ? {} : { subject: subject(seen) } },
      momentAt(5000, boardWith(...ended)),
    );
  table(t, statusOf, [
    [{}, undefined],
    [{ history: failed }, { ...shown, state: "failed" }],
    [{ history: failed, seen: { open: false } }, undefined],
    [{ history: failed, seen: null }, undefined],
    [{ history: { ...failed, coolsUntil: 5700 } }, { ...shown, state: "cooling-down", remainingMs: 700 }],
    [
      { history: { ...failed, coolsUntil: 5700 }, seen: null },
      { ...shown, title: "", state: "cooling-down", remainingMs: 700 },
    ],
    [
      { seen: { labels: ["ready-for-human"] }, ended: [record({ outcome: "handed-off", why: "Stuck." })] },
      { ...known, state: "handed-off", why: "Stuck." },
    ],
  ]);
});

t.test("a lease shows its holder, and how long it has left while an agent works", async (t) => {
  const statusOf = (own) =>
    ticketStatus(
      { entry: entry({ lease: lease({ since: 1000, ...own }) }), observed: { subject: claimedSubject() } },
      momentAt(),
    );
  const held = { ...known, ...holder, state: "held" };
  table(t, statusOf, [
    [{ host: "attic" }, { ...held, host: "attic", remainingMs: 5000 }],
    [{ rework: ["checks"] }, { ...held, remainingMs: 5000, rework: [{ kind: "checks" }] }],
    [{ phase: "releasing" }, held],
    [
      { managed: true, expiresAt: 5000 },
      { ...held, state: "stranded" },
    ],
  ]);
});

t.test("a delivered Ticket says why it needs Rework", async (t) => {
  const seen = seenOf({ own: { since: 1000 }, merge: { merge: "conflict" }, pr: { number: 41 } });
  t.strictSame(stored(ticketStatus(seen, momentAt())), {
    ...known,
    ...holder,
    pullRequest: 41,
    state: "rework",
    checks: { state: "success", names: [] },
    conflict: true,
    review: "clear",
    rework: [{ kind: "conflict" }],
  });
  t.equal(ticketStatus(seenOf(), momentAt()).rework, undefined);
});

t.test("leased, failed and cooling entries are notable, in order, and as the board has them", async (t) => {
  const notable = [
    entry({ number: 1, coolsUntil: 1 }),
    entry({ number: 2, lease: lease() }),
    entry({ number: 10, attempts: 1 }),
  ];
  t.strictSame(notableEntries(boardOf(notable[2], notable[0], entry(), notable[1]), REPO, 0), notable);
  t.strictSame(notableEntries(boardWith(record({ outcome: "handed-off" })), REPO, 0), [entry()]);
});

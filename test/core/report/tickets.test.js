import t from "tap";
import { reportOf, ticketsSince } from "../../../lib/core/report/report.ts";
import { outcomeFor, sumOfSpent, ticketReport } from "../../../lib/core/report/tickets.ts";
import { boardOf, claimedSubject, entry, lease, pull, REPO, subject, table } from "../examples.js";
import { boardWith, momentAt, record, seenOf } from "./examples.js";

const NOTHING = { attempts: 0, durationMs: 0, costUsd: null, tokens: null };

t.test("a row counts the Claim in hand beside those that have ended", async (t) => {
  const board = boardWith(record({ host: "desk", workedMs: 500, usage: { tokens: 7 }, pull: 39 }));
  const own = lease({ host: "attic", since: 2000, usage: { costUsd: 2, tokens: 3 } });
  const seen = { entry: entry({ lease: own }), observed: { subject: claimedSubject() } };
  t.strictSame(ticketReport(seen, momentAt(5000, board)), {
    repo: REPO,
    number: 12,
    title: "Ticket 12",
    url: "https://github.com/acme/shop/issues/12",
    outcome: "held",
    why: null,
    host: "attic",
    pullRequest: 39,
    attempts: 2,
    durationMs: 3500,
    costUsd: 2,
    tokens: 10,
  });
  const { attempts, pullRequest } = ticketReport(seenOf({ pr: { number: 41 } }), momentAt(5000, board));
  t.strictSame([attempts, pullRequest], [1, 41]);
});

t.test("a Ticket of which nothing is known still has a row", async (t) => {
  t.strictSame(ticketReport({ entry: entry(), observed: {} }, momentAt()), {
    repo: REPO,
    number: 12,
    title: "",
    url: null,
    outcome: "released",
    why: null,
    host: null,
    pullRequest: null,
    ...NOTHING,
  });
  t.equal(ticketReport({ entry: entry({ pull: 40 }), observed: {} }, momentAt()).pullRequest, 40);
  t.strictSame(sumOfSpent([]), NOTHING);
});

t.test("a Hand-off on the board outlasts the history, and only its own pull request ends it", async (t) => {
  const handedOff = entry({ handedOff: true, handOff: { reason: "Stuck." } });
  const stands = { outcome: "handed-off", why: "Stuck." };
  const outcomeWith = ([pullRequests, ...ended]) =>
    outcomeFor(
      { entry: handedOff, observed: { subject: subject({ pullRequests }) } },
      momentAt(5000, boardWith(...ended)),
    );
  const other = pull({ number: 41, state: "merged" });
  table(t, outcomeWith, [
    [[[]], stands],
    [[[pull(), other], record({ pull: 40 })], stands],
    [[[pull({ state: "merged" }), other], record({ pull: 40 })], { outcome: "merged" }],
  ]);
});

t.test("the period has the repository's leases, and its Claims that ended in it", async (t) => {
  const board = {
    ...boardOf(entry({ number: 2, lease: lease() }), entry({ number: 3, attempts: 1 })),
    ended: [
      record({ number: 4, at: 999 }),
      record({ number: 10, workedMs: 1 }),
      record({ number: 5, repo: "acme/docs" }),
      record({ number: 1 }),
    ],
  };
  t.strictSame(ticketsSince(board, REPO, 1000), [10, 1, 2]);
  const seen = [10, 1, 4, 2].map((number) => ({ entry: entry({ number }), observed: {} }));
  const { tickets, hosts } = reportOf({
    ...momentAt(5000, board),
    since: 1000,
    seen,
    skipped: [],
    specs: [],
  });
  t.strictSame([tickets.map(({ number }) => number), hosts], [[1, 2, 10], []]);
});

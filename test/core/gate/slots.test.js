import t from "tap";
import { chooseClaims, isFree } from "../../../lib/core/gate/slots.ts";
import { attemptRules, boardOf, entry, lease, pull, REPO, refusal, stored, table } from "../examples.js";

const lanes = { scores: {}, internal: [], gates: {}, signals: {} };
const leaseFor = ({ number }) => ({
  worker: `w${number}`,
  lease: { id: `${number}-new`, login: "fleet", ttl: 600_000 },
});
const queueOf = (...pulls) => ({
  pulls: pulls.map((more) => pull({ createdAt: 0, closes: [], ...more })),
  me: "fleet",
  at: 0,
});
const wanted = (number, more) => ({ repo: REPO, number, ...more });

function choose({ entries = [], cap = 2, mode = "enforce", caps = {}, pause, ...request }) {
  const settings = { gate: { mode, cap, authors: ["@me"], caps }, lanes, claims: attemptRules };
  const all = {
    tickets: [1, 2, 3].map((n) => wanted(n)),
    most: 3,
    slots: true,
    queue: queueOf(),
    leaseFor,
    ...request,
  };
  return chooseClaims({ ...boardOf(...entries), pause }, all, settings, 5000);
}

/** The Tickets leased, starred where they keep a slot; whether the last Gate was open; and `refused`. */
function outcome(request) {
  const { leasings, gate, refused } = choose(request);
  const taken = leasings.map(({ entry: { number, lease } }) => `${number}${lease.slot ? "*" : ""}`);
  return [taken.join(" "), gate?.open ?? "unasked", refused];
}

t.test(
  "a Ticket is free unless it is leased or cooling, and a Stranded one only if wanted as such",
  async (t) => {
    const lapsed = { lease: lease({ expiresAt: 5000 }) };
    table(t, ([more, stranded]) => isFree(boardOf(entry(more)), wanted(12, { stranded }), 5000), [
      [[{ number: 1, lease: lease() }], true],
      [[{ coolsUntil: 5000 }], true],
      [[{ coolsUntil: 5001 }], false],
      [[{ lease: lease() }, true], false],
      [[lapsed], false],
      [[lapsed, true], true],
    ]);
  },
);

t.test("the best free Tickets are leased while the Gate has room", async (t) => {
  table(t, outcome, [
    [{}, ["1* 2*", false, true]],
    [{ most: 2 }, ["1* 2*", true, false]],
    [{ entries: [entry({ number: 1, lease: lease() })] }, ["2*", false, true]],
    [{ queue: queueOf({}, { number: 41 }) }, ["", false, true]],
    [{ mode: "observe" }, ["1* 2* 3*", true, false]],
    [{ queue: undefined }, ["1* 2* 3*", "unasked", false]],
    [{ slots: false }, ["1 2 3", "unasked", false]],
  ]);
});

t.test(
  "a closed Gate does not stop a Ticket that has its pull request, or its own lapsed slot",
  async (t) => {
    const stranded = entry({ number: 2, lease: lease({ expiresAt: 100 }) });
    table(t, (more) => outcome({ cap: 1, ...more }), [
      [{ queue: queueOf({ closes: [2] }) }, ["2", false, true]],
      [{ queue: queueOf({ closes: [2] }), most: 1 }, ["2", false, false]],
      [{ entries: [stranded], tickets: [wanted(1), wanted(2, { stranded: true })] }, ["2*", true, false]],
    ]);
  },
);

t.test("a leasing has its move, and the entry before and after", async (t) => {
  const before = entry({ number: 1, attempts: 1, pull: 40 });
  const { moves, leasings } = choose({ entries: [before], queue: queueOf({}), most: 2 });
  const claim = (number, slot, more) => ({
    type: "ticket",
    ticket: wanted(number),
    worker: `w${number}`,
    move: { type: "claim", lease: { ...leaseFor({ number }).lease, slot }, ...more },
  });
  t.strictSame(stored(moves), [claim(1, false, { pull: 40 }), claim(2, true)]);
  t.strictSame(
    leasings.map(({ before, entry }) => [before, entry.lease.id]),
    [
      [before, "1-new"],
      [entry({ number: 2 }), "2-new"],
    ],
  );
});

t.test("a board takes 2000 Claims, and then only resumes its Stranded ones", async (t) => {
  const lapsed = (length) => ({
    entries: Array.from({ length }, (_, i) => entry({ number: 10 + i, lease: lease({ expiresAt: 0 }) })),
    slots: false,
  });
  t.equal(outcome(lapsed(1999))[0], "1");
  t.equal(outcome({ ...lapsed(2000), tickets: [wanted(10, { stranded: true })] })[0], "10");
  t.strictSame(
    refusal(() => choose(lapsed(2000))),
    [
      "store-unavailable",
      "The board holds 2000 Claims, which is its limit",
      'Merge or release some of them, or give some repositories a "store" of their own.',
    ],
  );
});

t.test("Rework is free while its delivery is at rest, and needs no slot of a full Gate", async (t) => {
  const rework = wanted(12, { rework: ["checks"] });
  const delivered = (own) => entry({ pull: 40, coolsUntil: 9000, lease: lease({ slot: false, ...own }) });
  table(t, (own) => isFree(boardOf(delivered(own)), rework, 5000), [
    [{ phase: "delivered" }, true],
    [{ phase: "landing", expiresAt: 5000 }, true],
    [{ phase: "landing", expiresAt: 5001 }, false],
    [{ phase: "held", expiresAt: 5000 }, false],
  ]);
  const full = { tickets: [rework], queue: queueOf({ number: 41 }, { number: 42 }) };
  table(t, outcome, [
    [{ ...full, entries: [delivered({ phase: "delivered" })] }, ["12", "unasked", false]],
    [{ ...full, entries: [entry({ pull: 40 })] }, ["", false, true]],
  ]);
});

t.test("a paused fleet leases nothing", async (t) => {
  t.strictSame(outcome({ pause: { by: "ana", at: 0 } }), ["", "unasked", false]);
});

import t from "tap";
import { EMPTY_BOARD, PHASES } from "../../../lib/core/claims/board.ts";
import { nameOf, termOf } from "../../../lib/core/claims/holdings.ts";
import { boardOf, entry, lease, REPO, table } from "../examples.js";

const claim = { kind: "claim", id: "12-abc" };
const intent = { kind: "intent", worker: "w1", number: 12 };
const lock = { kind: "lock", worker: "w1", name: "plan", ttl: 60_000 };
const renewal = [
  { type: "ticket", ticket: { repo: REPO, number: 12 }, worker: "w1", move: { type: "renew" } },
];
const others = [
  entry({ number: 1 }),
  entry({ number: 2, lease: lease({ id: "2-x", worker: "w9", phase: "merging" }) }),
];
const term = (holding, own) => termOf(boardOf(...others, entry({ lease: lease(own) })), holding, 0);

t.test("a holding has a name for messages", async (t) => {
  t.strictSame([claim, intent, lock].map(nameOf), ["The Claim 12-abc", "The lease on #12", "The lock plan"]);
});

t.test("renewal is due with a third left, and work stops 30 seconds or a sixth before the end", async (t) => {
  t.strictSame(term(claim, { expiresAt: 600_000 }), {
    earlyAt: 30_000,
    renewAt: 400_000,
    stopAt: 570_000,
    renewal,
  });
  t.strictSame(term(intent, { phase: "merging", expiresAt: 90_000 }), {
    earlyAt: 4500,
    renewAt: 60_000,
    stopAt: 75_000,
    renewal,
  });
});

t.test("a Claim is kept while it is held, and an intent while it is its worker's", async (t) => {
  const kinds = (holding) =>
    PHASES.map((phase) => term(holding, { phase })).map((found) => (found.renewal ? "kept" : found));
  t.strictSame(kinds(claim), ["lost", "kept", "done", "done", "lost", "lost", "lost", "lost"]);
  t.strictSame(kinds(intent), ["kept", "done", "done", "kept", "kept", "kept", "kept", "kept"]);
  t.strictSame(
    [term(claim, { id: "12-new" }), term(intent, { phase: "merging", worker: "w2" })],
    ["lost", "done"],
  );
});

t.test("a lock is its holder's until it is cleared away, even once it has lapsed", async (t) => {
  const taken = { name: "plan", slot: false, worker: "w1", expiresAt: 60_000 };
  const another = { ...taken, worker: "w9" };
  const renewal = [{ type: "lock", lock: { ...taken, expiresAt: 130_000 } }];
  table(t, (locks) => termOf({ ...EMPTY_BOARD, locks }, lock, 70_000), [
    [[another, taken], { earlyAt: 3000, renewAt: 40_000, stopAt: 50_000, renewal }],
    [[another], "lost"],
  ]);
});

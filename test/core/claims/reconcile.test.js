import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import t from "tap";
import { PHASES } from "../../../lib/core/claims/board.ts";
import { advance, isIntent } from "../../../lib/core/claims/lifecycle.ts";
import { attemptRules, checked, decide, entry, lease, table } from "../examples.js";

t.test("a Ticket's state is the one that it was found in, whatever is wished", async (t) => {
  table(t, (situation) => decide(situation).state, [
    [{ own: null }, "free"],
    [{ own: null, history: { coolsUntil: 5001 } }, "cooling-down"],
    [{}, "held"],
    [{ wish: { type: "release" } }, "held"],
    [{ own: { phase: "delivered" } }, "in-review"],
    [{ now: 10_000 }, "stranded"],
    [{ now: 10_000, pr: {} }, "in-review"],
    [{ seen: { open: false } }, "unswept"],
    [{ now: 10_000, own: { phase: "releasing" } }, "unswept"],
  ]);
});

t.test("a worker's own Claim at rest is no intent to pursue", async (t) => {
  t.strictSame(decide({ worker: "w1" }).moves, []);
});

/** Most often the first, so that enough situations get as far as a merge. */
const mostly = (usual, ...others) =>
  fc.oneof(
    { weight: 3, arbitrary: fc.constant(usual) },
    { weight: 2, arbitrary: fc.constantFrom(...others) },
  );

const STOPS = [
  null,
  { open: false },
  { labels: [] },
  { labels: ["in-progress", "wontfix"] },
  { assignees: ["ann"] },
];
const WISHES = [
  undefined,
  { type: "claim", before: entry(), slot: true },
  { type: "hand-off", reason: "Stop." },
  { type: "finish", done: true },
  { type: "finish", failure: "red" },
  ...["hold", "renew", "release"].map((type) => ({ type })),
];

const situations = fc.record({
  own: fc.record({
    phase: fc.constantFrom(...PHASES, "delivered", "landing"),
    worker: fc.constantFrom("w1", "w2"),
    expiresAt: fc.constantFrom(5000, 6000, 95_000),
    managed: fc.boolean(),
    checked: fc.constant(checked),
  }),
  history: fc.record({ pull: fc.constant(40), attempts: fc.nat(2) }),
  seen: mostly({}, ...STOPS),
  pr: mostly({}, undefined, { state: "closed" }, { state: "merged" }),
  merge: mostly({}, { draft: true }, { draft: true, madeDraft: true }, { sha: "b" }, { checks: "failure" }),
  wish: mostly({ type: "land" }, ...WISHES),
  claim: mostly("12-abc", undefined, "12-old"),
});

const mover = { worker: "w2", now: 5000, rules: attemptRules };

/** Each takes a situation and its decision. */
const INVARIANTS = {
  "an effect needs a live intent of the worker that asks": (_, { effect, entry: { lease } }) =>
    !effect || (lease?.worker === "w2" && isIntent(lease) && lease.expiresAt - mover.now >= 22_500),
  "the entry is what the moves make of it": ({ own, history }, decision) =>
    isDeepStrictEqual(
      decision.entry,
      decision.moves.reduce(
        (before, move) => advance(before, move, mover),
        entry({ lease: lease(own), ...history }),
      ),
    ),
  "a lost Claim changes nothing": (_, { lost, moves, effect }) => !lost || (moves.length === 0 && !effect),
  "nothing is landed once a person has said stop": ({ seen, pr, merge }, { effect }) =>
    !["merge", "mark-ready"].includes(effect?.type) ||
    !(STOPS.includes(seen) || pr?.state === "closed" || merge.madeDraft),
  "only the checked commit is merged, when it is ready and green": ({ merge }, { effect }) =>
    effect?.type !== "merge" || (effect.sha === checked.sha && Object.keys(merge).length === 0),
};

t.test("the invariants hold in seeded situations", async (t) => {
  const cases = fc
    .sample(situations, { seed: 1, numRuns: 1000 })
    .map((situation) => [situation, decide(situation)]);
  for (const [name, holds] of Object.entries(INVARIANTS))
    t.strictSame(
      cases.find((pair) => !holds(...pair)),
      undefined,
      name,
    );
  const effects = new Set(cases.flatMap(([, { effect }]) => effect?.type ?? []));
  t.strictSame(
    [...effects].sort(),
    ["change-issue", "comment", "mark-ready", "merge"],
    "each effect is reached",
  );
});

import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import t from "tap";
import { PHASES } from "../../../lib/core/claims/board.ts";
import { advance, isIntent } from "../../../lib/core/claims/lifecycle.ts";
import {
  attemptRules,
  changesBy,
  checked,
  checksOf,
  decide,
  entry,
  lease,
  STRANGER,
  table,
  threadBy,
} from "../examples.js";

t.test("a Ticket's state is the one that it was found in, whatever is wished", async (t) => {
  table(t, (situation) => decide(situation).state, [
    [{ own: null }, "free"],
    [{ own: null, history: { coolsUntil: 5001 } }, "cooling-down"],
    [{}, "held"],
    [{ wish: { type: "release" } }, "held"],
    [{ own: { phase: "delivered" } }, "in-review"],
    [{ own: { phase: "delivered" }, pr: {}, merge: { merge: "conflict" } }, "rework"],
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
  merge: mostly(
    {},
    { draft: true },
    { draft: true, madeDraft: true },
    { sha: "b", headAt: 1 },
    { checks: { rollup: "failure" } },
  ),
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

/** Each alone forbids a merge, a place in the queue and an update. */
const OBSTACLES = {
  "a request for changes": { merge: { feedback: [changesBy()] } },
  "a request for changes that has had its round": {
    merge: { feedback: [changesBy()] },
    history: { answered: ["R1"] },
  },
  "a new thread": { merge: { feedback: [threadBy()] } },
  "a person's push": { merge: { sha: "b", headAt: 1 } },
  "a person's merge of another commit": { merge: { sha: "b", headAt: 1, mergedFrom: "c" } },
  "a person's draft": { merge: { draft: true, madeDraft: true } },
  "a draft": { merge: { draft: true } },
  "another base": { merge: { base: "old" } },
  "a red check": { merge: { checks: checksOf("failure", "ci:failure") } },
  "a red base": { merge: { checks: { rollup: "failure" }, baseChecks: { rollup: "failure" } } },
  "a running check": { merge: { checks: checksOf("pending", "lint:success", "ci:pending") } },
  "a missing check": { settings: { checks: ["e2e"] } },
  "checks that have not settled": { settings: { settleMs: 5001 } },
  "being marked ready just now": { merge: { readyAt: 4950 } },
  "a conflict": { merge: { merge: "conflict" } },
  "an unmet criterion": { history: { grades: { a: "unmet" } } },
  "a request for the agent": { seen: { labels: ["ready-for-agent"] } },
  "a closed issue": { seen: { open: false } },
};

const landings = fc.record({
  own: fc.record({
    phase: fc.constantFrom("delivered", "landing"),
    worker: fc.constantFrom("w1", "w2"),
    expiresAt: fc.constantFrom(5000, 95_000),
    managed: fc.boolean(),
    criteria: fc.constant(["a"]),
    checked: fc.constantFrom(checked, { ...checked, land: false }, { ...checked, turnUntil: 9000 }),
  }),
  merge: fc.record({
    merge: fc.constantFrom("possible", "behind", "blocked"),
    queue: mostly("none", "outside", "queued"),
    feedback: fc.constantFrom([], [changesBy(STRANGER)]),
  }),
  ahead: mostly(undefined, 7),
});

t.test("no obstacle is ever merged, enqueued or updated over, in seeded landings", async (t) => {
  const samples = fc.sample(landings, { seed: 1, numRuns: 60 });
  function writesOver({ merge, history, settings, seen }) {
    const effects = samples.map(
      (sample) =>
        decide({
          ...sample,
          seen,
          pr: {},
          wish: { type: "land" },
          merge: { ...sample.merge, ...merge },
          history: { pull: 40, ...history },
          settings: { settleMs: 100, ...settings },
        }).effect?.type,
    );
    return ["merge", "enqueue", "update"].filter((type) => effects.includes(type));
  }
  t.strictSame(writesOver({}), ["merge", "enqueue", "update"], "each is sent where nothing is in the way");
  for (const [name, obstacle] of Object.entries(OBSTACLES)) t.strictSame(writesOver(obstacle), [], name);
});

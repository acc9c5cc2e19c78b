import t from "tap";
import { EMPTY_BOARD, PHASES } from "../../../lib/core/claims/board.ts";
import {
  advance,
  claim,
  ENDINGS,
  isAtWork,
  isEnding,
  lockLife,
  numberOfClaim,
  stepMs,
} from "../../../lib/core/claims/lifecycle.ts";
import { entry, lease, refusal, stored, table } from "../examples.js";

const NOW = 5000;
const STEP_END = NOW + 90_000;
const INTENTS = ["releasing", "handing-off", "merging", "withdrawing"];
const rules = { attempts: 3, coolDown: 700 };

function boardAfter(move, own, more, admittedAt = 0) {
  const before = entry({ lease: lease(own), ...more });
  return advance({ ...EMPTY_BOARD, entries: [before], admittedAt }, before, move, "w2", NOW, rules);
}
const after = (...args) => stored(boardAfter(...args).entries[0]);
const holding = (own, more) => entry({ lease: lease(own), touchedAt: NOW, ...more });
const intending = (own, more) => holding({ worker: "w2", slot: false, expiresAt: STEP_END, ...own }, more);

t.test("each move is possible in its own phases only", async (t) => {
  const atWork = ["held", "delivered"];
  table(t, (type) => PHASES.filter((phase) => boardAfter({ type }, { phase })), [
    ["shown", ["claiming"]],
    ["renew", [...PHASES]],
    ["grade", atWork],
    ["pull", atWork],
    ["release", ["claiming", ...atWork]],
    ["hand-off", ["claiming", ...atWork]],
    ["merge", atWork],
    ["withdraw", atWork],
    ["resume", INTENTS],
    ["free", ["claiming", ...INTENTS]],
  ]);
  t.equal(advance(EMPTY_BOARD, entry(), { type: "renew" }, "w2", NOW, rules), undefined);
  t.strictSame(
    [isAtWork, isEnding].map((is) => PHASES.filter((phase) => is({ phase }))),
    [atWork, INTENTS],
  );
  t.strictSame(
    PHASES.map((phase) => ENDINGS[phase]),
    [undefined, undefined, "delivered", "released", "handed-off", "merged", "withdrawn"],
  );
});

t.test(
  "a Claim starts as an intent, and inherits its Ticket's history until a human has had it",
  async (t) => {
    const fresh = { id: "12-new", worker: "w2", login: "fleet", ttl: 600_000, slot: true, managed: false };
    const taken = (more) => stored(claim(EMPTY_BOARD, entry(more), fresh, NOW).entries);
    const claiming = { ...fresh, phase: "claiming", since: NOW, expiresAt: STEP_END, assigned: false };
    const history = { attempts: 2, grades: { a: "met" }, pull: 40 };
    t.strictSame(taken(history), [holding(claiming, history)]);
    t.strictSame(taken({ ...history, handedOff: true }), [holding(claiming, { pull: 40 })]);
    t.strictSame(taken({ lease: lease({ branch: "topic" }) }), [
      holding({ ...claiming, assigned: true, branch: "topic" }),
    ]);
    t.equal(claim(EMPTY_BOARD, entry(), fresh, NOW).admittedAt, NOW);
    t.equal(stepMs({ ttl: 1000 }), 1000, "an intent never outlasts the lease");
  },
);

t.test("once shown or renewed, a Claim lasts its ttl, and an intent one step", async (t) => {
  const shown = { assigned: false, criteria: ["a"] };
  t.strictSame(
    after({ type: "shown", ...shown }, { phase: "claiming" }),
    holding({ ...shown, expiresAt: 605_000 }),
  );
  t.strictSame(after({ type: "renew" }), holding({ expiresAt: 605_000 }));
  t.strictSame(after({ type: "renew", ttl: 1000 }), holding({ ttl: 1000, expiresAt: 6000 }));
  t.strictSame(
    after({ type: "renew" }, { phase: "merging" }),
    holding({ phase: "merging", expiresAt: STEP_END }),
  );
});

t.test("a lapsed Claim keeps its slot only if nobody has been admitted since", async (t) => {
  table(t, ([own, admittedAt]) => after({ type: "renew" }, own, {}, admittedAt).lease.slot, [
    [[{ expiresAt: 100 }, 99], true],
    [[{ expiresAt: 100 }, 100], false],
    [[{}, 20_000], true],
    [[{ slot: false }, 0], false],
  ]);
});

t.test("later grades add to earlier ones, and replace them", async (t) => {
  const graded = after({ type: "grade", grades: { b: "met" } }, {}, { grades: { a: "met", b: "unmet" } });
  t.strictSame(graded, holding({}, { grades: { a: "met", b: "met" } }));
});

t.test("a pull request frees the slot, and delivers unless it is yet to be verified", async (t) => {
  table(t, (deliver) => after({ type: "pull", pull: 40, branch: "topic", deliver }), [
    [true, holding({ phase: "delivered", branch: "topic", slot: false }, { pull: 40 })],
    [false, holding({ branch: "topic", slot: false }, { pull: 40 })],
  ]);
});

t.test("a failure counts an attempt and cools down, and the last is a Hand-off", async (t) => {
  t.strictSame(after({ type: "release", pull: 40 }), intending({ phase: "releasing" }, { pull: 40 }));
  const failed = { lastFailure: "red", pull: 40 };
  table(t, (attempts) => after({ type: "release", failure: "red", pull: 40 }, {}, { attempts }), [
    [1, intending({ phase: "releasing" }, { ...failed, attempts: 2, coolsUntil: 5700 })],
    [
      2,
      intending({ phase: "handing-off", reason: "Attempt 3 of 3 failed: red" }, { ...failed, attempts: 3 }),
    ],
  ]);
});

t.test("an ending is an intent of the worker that makes or resumes it", async (t) => {
  const handing = { phase: "handing-off", reason: "unclear" };
  t.strictSame(after({ type: "hand-off", reason: "unclear", pull: 40 }), intending(handing, { pull: 40 }));
  t.strictSame(after({ type: "resume" }, handing), intending(handing));
  t.strictSame(after({ type: "merge" }), intending({ phase: "merging" }));
  t.strictSame(after({ type: "withdraw" }), intending({ phase: "withdrawing" }));
});

t.test("history outlives a Release or Hand-off, but no merge or withdrawal", async (t) => {
  const history = { attempts: 1, pull: 40, touchedAt: NOW };
  table(t, (phase) => after({ type: "free" }, { phase }, history), [
    ["releasing", entry(history)],
    ["handing-off", entry({ ...history, handedOff: true })],
    ["merging", undefined],
    ["withdrawing", undefined],
  ]);
});

t.test("a Claim's id starts with its Ticket's number", async (t) => {
  table(t, numberOfClaim, [
    ["12-k3f9x2", 12],
    ["1-a", 1],
    ["2147483647-a", 2_147_483_647],
  ]);
  const fix = "Give the id that next printed, such as 12-k3f9x2, or set FLEETGATE_CLAIM.";
  for (const id of ["12", "012-a", "x12-a", "12-a!", "2147483648-a"])
    t.strictSame(
      refusal(() => numberOfClaim(id)),
      ["invalid-input", `"${id}" is not a Claim's id`, fix],
    );
  t.strictSame(
    refusal(() => numberOfClaim("")),
    ["invalid-input", "No Claim was named", fix],
  );
});

t.test("a Release remembers an assignee that the Claim is known to have added", async (t) => {
  table(
    t,
    ([known, seen]) => after({ type: "release", assigned: seen }, { assigned: known }).lease.assigned,
    [
      [[false, true], true],
      [[true, false], true],
      [[false], false],
    ],
  );
});

t.test("a stretched lease is left alone in the background until its usual time", async (t) => {
  const renewed = ([expiresAt, stretch]) => {
    const held = entry({ lease: lease({ expiresAt, ttl: 100 }) });
    const board = { ...EMPTY_BOARD, entries: [held] };
    const next = advance(board, held, { type: "renew", stretch }, "w", 0, {});
    return next === board ? "unchanged" : next.entries[0].lease.expiresAt;
  };
  table(t, renewed, [
    [[100, 50], 150],
    [[101, 0], "unchanged"],
    [[150], 100],
  ]);
});

t.test("a lock lasts longer the longer it is held, up to ten minutes", async (t) => {
  t.strictSame(
    [0, 400_000, 9_000_000].map((held) => lockLife(90_000, held)),
    [90_000, 200_000, 600_000],
  );
});

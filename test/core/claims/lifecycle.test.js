import t from "tap";
import { PHASES } from "../../../lib/core/claims/board.ts";
import {
  advance,
  isAtWork,
  isEnding,
  isIntent,
  OUTCOMES,
  spanOf,
} from "../../../lib/core/claims/lifecycle.ts";
import { attemptRules, checked, entry, lease, stored, table } from "../examples.js";

const NOW = 5000;
const INTENT_END = NOW + 90_000;
const AT_WORK = ["held", "delivered", "landing"];
const ENDING = ["releasing", "handing-off", "merging", "withdrawing"];
const mover = { worker: "w2", now: NOW, rules: attemptRules };

const holding = (own, more) => entry({ lease: lease(own), ...more });
const intending = (own, more) => holding({ worker: "w2", slot: false, expiresAt: INTENT_END, ...own }, more);
const after = (move, own, more) => stored(advance(holding(own, more), move, mover));

t.test("each move is possible in its own phases only", async (t) => {
  const changes = (type, before) => advance(before, { type, kinds: [] }, mover) !== before;
  table(t, (type) => PHASES.filter((phase) => changes(type, holding({ phase }))), [
    ...["shown", "restore"].map((type) => [type, ["claiming"]]),
    ["round", ["claiming"]],
    ["renew", [...PHASES]],
    ...["grade", "pull", "deliver", "merge", "withdraw"].map((type) => [type, AT_WORK]),
    ["land", ["delivered", "landing"]],
    ["release", ["claiming", ...AT_WORK]],
    ["hand-off", ["claiming", ...AT_WORK, "releasing"]],
    ["resume", ENDING],
    ["free", ["claiming", "landing", ...ENDING]],
    ["forget", []],
  ]);
  t.equal(changes("renew", entry()), false);
  t.strictSame(
    [isAtWork, isEnding, isIntent].map((is) => PHASES.filter((phase) => is({ phase }))),
    [AT_WORK, ENDING, ["claiming", "landing", ...ENDING]],
  );
  t.strictSame(
    PHASES.map((phase) => OUTCOMES[phase]),
    [undefined, undefined, "delivered", "merged", "released", "handed-off", "merged", "withdrawn"],
  );
});

t.test("a Claim starts as an intent, with its Ticket's history unless a human has had it", async (t) => {
  const fresh = { id: "12-new", login: "fleet", ttl: 600_000, slot: true, managed: false };
  const claiming = {
    ...fresh,
    phase: "claiming",
    worker: "w2",
    since: NOW,
    expiresAt: INTENT_END,
    assigned: false,
    criteria: [],
  };
  const history = { attempts: 2, grades: { a: "met" }, pull: 40 };
  const left = { branch: "topic", labelId: "L1" };
  table(t, ([more, pull]) => advance(entry(more), { type: "claim", lease: fresh, pull }, mover), [
    [[history], holding(claiming, history)],
    [[history, 41], holding(claiming, { ...history, pull: 41 })],
    [[{ ...history, handedOff: true }], holding(claiming, { pull: 40 })],
    [
      [{ lease: lease({ ...left, criteria: ["a"], checked }) }],
      holding({ ...claiming, ...left, assigned: true }),
    ],
  ]);
  t.equal(spanOf({ phase: "claiming", ttl: 1000 }), 1000, "an intent never outlasts the lease");
});

t.test("once shown or renewed, a Claim lasts its ttl, and an intent 90 seconds", async (t) => {
  const shown = { assigned: false, criteria: ["a"], branch: "fix" };
  table(
    t,
    (forgetPull) => after({ type: "shown", lease: shown, forgetPull }, { phase: "claiming" }, { pull: 2 }),
    [
      [false, holding({ ...shown, expiresAt: 605_000 }, { pull: 2 })],
      [true, holding({ ...shown, expiresAt: 605_000 })],
    ],
  );
  t.strictSame(after({ type: "renew" }), holding({ expiresAt: 605_000 }));
  t.strictSame(after({ type: "renew", ttl: 1000 }), holding({ ttl: 1000, expiresAt: 6000 }));
  t.strictSame(
    after({ type: "renew" }, { phase: "merging" }),
    holding({ phase: "merging", expiresAt: INTENT_END }),
  );
});

t.test("later grades add to earlier ones, and replace them", async (t) => {
  const graded = after({ type: "grade", grades: { b: "met" } }, {}, { grades: { a: "met", b: "unmet" } });
  t.strictSame(graded, holding({}, { grades: { a: "met", b: "met" } }));
});

t.test("a pull request or a delivery frees the slot, and a delivery keeps what was checked", async (t) => {
  t.strictSame(
    after({ type: "pull", pull: 40, branch: "topic" }),
    holding({ branch: "topic", slot: false }, { pull: 40 }),
  );
  const delivered = (checked) => holding({ phase: "delivered", slot: false, expiresAt: 605_000, checked });
  const later = { ...checked, sha: "b" };
  table(t, (given) => after({ type: "deliver", checked: given }, { checked }), [
    [undefined, delivered(checked)],
    [later, delivered(later)],
  ]);
});

t.test("a failure counts an attempt and cools down, and the last is a Hand-off", async (t) => {
  t.strictSame(after({ type: "release", pull: 40 }), intending({ phase: "releasing" }, { pull: 40 }));
  const failed = { failedAt: NOW, lastFailure: "red", pull: 40 };
  const release = { type: "release", failure: "red", pull: 40, assigned: true };
  table(t, (attempts) => after(release, { assigned: false }, { attempts }), [
    [1, intending({ phase: "releasing" }, { ...failed, attempts: 2, coolsUntil: 5700 })],
    [
      2,
      intending({ phase: "handing-off", reason: "Attempt 3 of 3 failed: red" }, { ...failed, attempts: 3 }),
    ],
  ]);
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

t.test("a landing or an ending is an intent of the worker that makes or resumes it", async (t) => {
  const handing = { phase: "handing-off", reason: "unclear" };
  t.strictSame(after({ type: "hand-off", reason: "unclear", pull: 40 }), intending(handing, { pull: 40 }));
  t.strictSame(after({ type: "resume" }, handing), intending(handing));
  t.strictSame(after({ type: "land" }, { phase: "delivered" }), intending({ phase: "landing" }));
  t.strictSame(after({ type: "merge" }), intending({ phase: "merging" }));
  t.strictSame(after({ type: "withdraw" }), intending({ phase: "withdrawing" }));
});

t.test(
  "history outlives a Release or Hand-off, but no merge or closed issue, and of a withdrawal only the pull request does",
  async (t) => {
    const history = { attempts: 1, pull: 40 };
    table(t, (phase) => after({ type: "free" }, { phase }, history), [
      ["claiming", entry(history)],
      ["releasing", entry(history)],
      ["handing-off", entry({ ...history, handedOff: true })],
      ...["landing", "merging"].map((phase) => [phase, entry()]),
      ["withdrawing", entry({ pull: 40 })],
    ]);
    t.strictSame(after({ type: "free" }, { phase: "withdrawing" }, { attempts: 1 }), entry());
    t.strictSame(advance(entry(history), { type: "forget" }, mover), entry());
  },
);

t.test("a refund takes back the last failure, and only if it is still the last", async (t) => {
  const failed = (attempts) => entry({ attempts, lastFailure: "new", coolsUntil: 9 });
  table(
    t,
    (attempts) => advance(failed(attempts), { type: "refund", attempts: 1, lastFailure: "old" }, mover),
    [
      [2, entry({ attempts: 1, lastFailure: "old", refunded: true })],
      [1, failed(1)],
      [3, failed(3)],
    ],
  );
});

t.test("a Run's Claim is at work, and has its whole life, before it is recorded as shown", async (t) => {
  const own = { phase: "claiming", managed: true, since: 7 };
  t.strictSame([isAtWork(lease(own)), spanOf(lease(own))], [true, 600_000]);
  t.strictSame(after({ type: "shown", lease: {} }, own), holding({ ...own, phase: "held" }));
  t.strictSame(
    ["deliver", "land"].map((type) => after({ type }, own).lease.phase),
    ["delivered", "claiming"],
  );
  const { since, criteria } = after({ type: "claim", lease: { ttl: 1, criteria: ["a"] } }, own).lease;
  t.strictSame([since, criteria], [7, ["a"]], "its successor dates from when it began");
});

t.test("a Ticket is refunded once at most", async (t) => {
  const refunded = entry({ attempts: 1, refunded: true });
  t.equal(advance(refunded, { type: "refund", attempts: 0 }, mover), refunded);
});

t.test("the first failure is dated, even if it is excused", async (t) => {
  table(t, ([release, failedAt]) => after({ type: "release", ...release }, {}, { failedAt }).failedAt, [
    [[{}], undefined],
    [[{ excused: true }], NOW],
    [[{ excused: true }, 7], 7],
    [[{ failure: "red" }, 7], 7],
  ]);
  t.equal(after({ type: "release", excused: true }).attempts, 0);
});

t.test("a round is counted, with its failure, and a person's request starts the counts afresh", async (t) => {
  const history = { attempts: 1, rounds: 2, lastFailure: "old" };
  const round = (rework, more) => holding({ phase: "claiming", rework }, more);
  table(t, ([move, before]) => after({ type: "round", ...move }, { phase: "claiming" }, before), [
    [[{ kinds: ["review"] }], round(["review"], { rounds: 1 })],
    [[{ kinds: ["conflict"] }, history], round(["conflict"], { ...history, rounds: 3 })],
    [
      [{ kinds: ["checks"], failure: "red" }, history],
      round(["checks"], { attempts: 2, rounds: 3, lastFailure: "red" }),
    ],
    [[{ kinds: ["requested"] }, history], round(["requested"], { rounds: 1 })],
  ]);
});

t.test("a delivery answers the feedback that its brief had, and no other", async (t) => {
  table(t, (answering) => after({ type: "deliver" }, { answering }, { answered: ["old"] }).answered, [
    [undefined, ["old"]],
    [["new"], ["new"]],
  ]);
});

t.test("a new Claim keeps its pull request's base, unless it names one", async (t) => {
  table(t, (base) => after({ type: "claim", lease: { ttl: 1, base } }, { base: "dev" }).lease.base, [
    [undefined, "dev"],
    ["next", "next"],
  ]);
});

import t from "tap";
import { landingAhead } from "../../../lib/core/claims/landing.ts";
import {
  boardOf,
  changesBy,
  checked,
  checksOf,
  choices,
  claimPolicy,
  decide,
  ends,
  entry,
  GHOST,
  intent,
  lease,
  moves,
  STRANGER,
  table,
  threadBy,
} from "../examples.js";

const EARLY = "its checks may not have started yet";
const PENDING = "its checks are still running";
const DRAFTED = "a person made its pull request a draft";
const PUSHED = "a commit was pushed to its pull request after the work was checked";
const QUEUED = "it is in the merge queue";
const UPDATING = "its branch is being updated";
const TIMEOUT = claimPolicy.landTimeoutMs;
/** The state of the usual pull request, as a refusal records it. */
const STATE = "a m false success possible false 0";

const write = (type, sha = "a") => ({ type, pull: 40, node: "PR40", sha });
const record = (more) => ({ ...checked, ...more });
const having = (more) => ({ own: { checked: record(more) } });
const noted = (more) => ({ moves: [{ type: "deliver", checked: record(more) }] });
const waits = (why, more) => ({ moves: [], outcome: "delivered", why, ...more });
/** A wait that is looked at again, after as long as it has lasted. */
const polls = (why, more) => waits(why, { lookAgainAt: 10_000, ...more });
const sends = (type, more) => ({
  moves: [{ type: "land", checked: record(more) }],
  outcome: "delivered",
  effect: write(type, more?.sha),
});
const sent = (type, result, more) => ({ sent: [{ effect: write(type), phase: "landing", result, ...more }] });

const delivered = {
  own: { phase: "delivered", managed: true, checked },
  history: { pull: 40 },
  pr: {},
  merge: {},
  wish: { type: "land" },
};
const landing = { ...delivered, own: intent("landing", { managed: true, checked }) };
const pending = { merge: { checks: { rollup: "pending" } } };
const behind = { merge: { merge: "behind" } };
const turn = { turnUntil: 9000 };
const newTurn = { turnUntil: 5000 + TIMEOUT };

t.test("nothing merges until it is ready and green, and has had time to show checks", async (t) => {
  const settle = (settleMs) => ({ settings: { settleMs } });
  choices(t, delivered, [
    [{}, sends("merge")],
    [{ merge: { checks: { rollup: "none" } } }, sends("merge")],
    [{ merge: { checks: { rollup: "failure" }, merge: "clean" } }, sends("merge")],
    [{ merge: { draft: true, checks: { rollup: "failure" } } }, sends("mark-ready")],
    [settle(5000), sends("merge")],
    [settle(5001), waits(EARLY, { lookAgainAt: 5001 })],
    [{ ...settle(2000), merge: { readyAt: 4000 } }, waits(EARLY, { lookAgainAt: 6000 })],
    [{ ...settle(2000), merge: { readyAt: 64_000 }, githubNow: 65_000 }, waits(EARLY, { lookAgainAt: 6000 })],
    [pending, polls(PENDING)],
    [{ merge: { merge: "unknown" } }, polls(PENDING)],
    [{ settings: { checks: ["e2e"] } }, polls("it waits for the check e2e")],
    [{ merge: { needsApproval: true } }, polls("it waits for an approving review")],
    [{ merge: { merge: "blocked" } }, polls("a rule of the repository blocks it")],
    [{ merge: undefined }, waits("its pull request cannot be found")],
  ]);
});

t.test("it is looked at after as long as it has waited, and still lands after its timeout", async (t) => {
  table(t, (now) => (decide({ ...delivered, ...pending, now }).lookAgainAt ?? now) - now, [
    [10, 1000],
    [11_000, 11_000],
    [TIMEOUT - 1, 60_000],
    [TIMEOUT, 0],
  ]);
  choices(t, { ...delivered, now: TIMEOUT }, [
    [{}, sends("merge")],
    [{ ...pending, ...having(newTurn) }, waits("its checks did not finish in time", noted())],
  ]);
});

t.test("what only a person can settle is left, and not looked at again", async (t) => {
  const graded = (grades, by) => ({
    own: { criteria: ["a", "b"], checked: record({ by }) },
    history: { pull: 40, grades },
  });
  const answered = (...feedback) => ({ merge: { feedback }, history: { pull: 40, answered: ["R1", "T1"] } });
  choices(t, delivered, [
    [{ merge: { draft: true, madeDraft: true, sha: "b" } }, waits(DRAFTED)],
    [{ merge: { sha: "b" } }, waits(PUSHED)],
    [{ merge: { sha: "b", mergedFrom: "a" } }, waits(PUSHED)],
    [{ merge: { base: "old" } }, waits("its pull request is aimed at old, and the base branch is main")],
    [{ own: { base: "dev" } }, waits("its pull request is aimed at main, and the base branch is dev")],
    [{ own: { base: "dev" }, merge: { base: "dev" } }, sends("merge")],
    [graded({ a: "met", b: "unmet" }), waits("a criterion is graded unmet")],
    [graded({ a: "unverifiable", old: "unmet" }), sends("merge")],
    [graded({ a: "unverifiable", old: "met" }, "verify"), waits("verify found no criterion met")],
    [graded({ a: "unverifiable", b: "met" }, "verify"), sends("merge", { by: "verify" })],
    [answered(changesBy(), threadBy()), waits("ann requested changes")],
    [answered(changesBy({ ...GHOST, insider: true })), waits("ghost requested changes")],
    [answered(threadBy(), changesBy(STRANGER, "R2")), sends("merge")],
  ]);
});

t.test("a delivery that named no commit vouches for a head that was committed by then", async (t) => {
  const own = { phase: "delivered", checked: record({ sha: "", at: 1000 }) };
  choices(t, { ...delivered, own }, [
    [{ merge: { headAt: 1000 } }, sends("merge", { at: 1000 })],
    [{ merge: { headAt: 1001 } }, waits(PUSHED)],
    [{ ...having({ at: 1000 }), merge: { sha: "b", headAt: 0 } }, waits(PUSHED)],
    [{ ...having({ at: 1000, ...turn }), merge: { sha: "b" } }, waits(PUSHED, noted({ at: 1000 }))],
    [{ own: { checked: undefined }, merge: { headAt: 700 } }, sends("merge", { at: 700, land: false })],
    [{ own: { checked: undefined }, merge: { headAt: 9000 } }, sends("merge", { at: 5000, land: false })],
    [{ own: { checked: undefined }, ...pending }, polls(PENDING)],
  ]);
});

t.test("a branch that is behind is updated, one at a time", async (t) => {
  const updating = { sent: "update", ...turn };
  const updated = (headAt) => ({ merge: { sha: "b", mergedFrom: "a", headAt } });
  choices(t, delivered, [
    [behind, sends("update", newTurn)],
    [{ ...behind, ahead: 7 }, polls("#7 lands first")],
    [{ ahead: 7 }, polls("#7 lands first")],
    [{ ...behind, ...having(updating) }, polls(UPDATING)],
    [
      { ...behind, ...having(updating), now: 120_000 },
      sends("update", { sent: "update", turnUntil: 120_000 + TIMEOUT }),
    ],
    [{ ...updated(3000), ...having(updating) }, sends("merge", { sha: "b", at: 3000, ...turn })],
    [{ ...updated(9000), ...having({ sent: "update" }) }, sends("merge", { sha: "b", at: 5000 })],
    [{ ...updated(0), ...having({ at: 2000, ...turn }) }, sends("merge", { sha: "b", at: 2000, ...turn })],
    [
      { ...updated(4000), ...having(updating), settings: { settleMs: 2000 } },
      waits(EARLY, { lookAgainAt: 6000 }),
    ],
    [{ merge: { sha: "b", mergedFrom: "c" }, ...having(updating) }, waits(PUSHED, noted({ sent: "update" }))],
  ]);
});

t.test("a turn is kept while checks run, and given up for any longer wait", async (t) => {
  choices(t, { ...delivered, own: { ...delivered.own, checked: record(turn) } }, [
    [pending, polls(PENDING)],
    [{ merge: { needsApproval: true } }, polls("it waits for an approving review", noted())],
    [
      { merge: { sha: "b", mergedFrom: "a", merge: "conflict" } },
      waits("it needs Rework (conflict)", { ...noted({ sha: "b" }), rework: ["conflict"] }),
    ],
  ]);
});

t.test("the Ticket ahead is another of the repository whose turn has not ended", async (t) => {
  const ahead = ({ turnUntil = 5001, ...more }) =>
    landingAhead(
      boardOf(entry({ number: 7, lease: lease({ checked: record({ turnUntil }) }), ...more })),
      entry(),
      5000,
    );
  table(t, ahead, [
    [{}, 7],
    [{ repo: "Acme/Shop" }, 7],
    [{ turnUntil: 5000 }, undefined],
    [{ number: 12 }, undefined],
    [{ repo: "a/b" }, undefined],
    [{ lease: lease() }, undefined],
    [{ lease: undefined }, undefined],
  ]);
});

t.test(
  "a check that is red on the base too waits, and the branch is updated once that is mended",
  async (t) => {
    const checks = checksOf("failure", "ci:failure");
    const wasRed = { baseWasRed: true };
    choices(t, delivered, [
      [{ merge: { checks, baseChecks: checks } }, polls("ci fails on main too", noted(wasRed))],
      [
        { merge: { checks: { rollup: "failure" }, baseChecks: checks }, ...having(wasRed) },
        polls("a check fails on main too"),
      ],
      [{ merge: { checks }, ...having(wasRed) }, sends("update", { ...wasRed, ...newTurn })],
    ]);
  },
);

t.test("under a merge queue it is enqueued once, and taken out if it must not merge", async (t) => {
  const enqueued = having({ sent: "enqueue" });
  const outside = { merge: { queue: "outside", merge: "behind" } };
  const queued = (more) => ({ merge: { queue: "queued", ...more } });
  const dequeues = sends("dequeue", { sent: "enqueue" });
  choices(t, delivered, [
    [outside, sends("enqueue")],
    [queued(), polls(QUEUED)],
    [{ ...outside, ...enqueued }, polls(QUEUED)],
    [{ ...outside, ...enqueued, now: 120_000 }, waits("the merge queue did not merge it")],
    [{ ...queued({ madeDraft: true }), ...enqueued }, dequeues],
    [{ ...queued({ feedback: [changesBy()] }), ...enqueued }, dequeues],
    [{ ...queued(), ...enqueued, seen: { labels: ["ready-for-agent"] } }, dequeues],
    [{ merge: { queue: "outside", madeDraft: true }, ...enqueued }, waits(DRAFTED)],
    [queued({ madeDraft: true }), waits(DRAFTED)],
  ]);
  const refused = { state: STATE, message: "" };
  choices(t, landing, [
    [
      { ...queued({ madeDraft: true }), ...enqueued, ...sent("dequeue", "refused") },
      waits(DRAFTED, noted({ sent: "enqueue", refused })),
    ],
    [
      { ...queued(), ...sent("enqueue", "unanswered") },
      waits(QUEUED, { ...noted({ at: 5000, sent: "enqueue" }), lookAgainAt: 5000 }),
    ],
    [
      { ...outside, ...sent("enqueue", "unanswered") },
      { moves: [], effect: write("enqueue") },
    ],
  ]);
});

t.test("a Claim that ends first takes its pull request out of the queue, once", async (t) => {
  const tried = (result) => ({ sent: [{ effect: write("dequeue"), phase: "releasing", result }] });
  const dequeues = { moves: [], effect: write("dequeue") };
  choices(t, { own: intent("releasing"), pr: {}, merge: { queue: "queued" } }, [
    [{}, dequeues],
    [tried("unanswered"), dequeues],
    [tried("refused"), ends.released()],
    [{ merge: { queue: "outside" } }, ends.released()],
    [{ pr: undefined }, ends.released()],
  ]);
});

t.test("a refusal is kept in GitHub's words, and sent again only once something has changed", async (t) => {
  const refused = { state: STATE, message: "No." };
  choices(t, landing, [[sent("merge", "refused", { message: "No." }), waits("No.", noted({ refused }))]]);
  choices(t, { ...delivered, own: { ...delivered.own, checked: record({ refused }) } }, [
    [{}, waits("No.")],
    [{ merge: { baseSha: "n" } }, sends("merge", { refused })],
    [{ merge: { checks: { rollup: "none" } } }, sends("merge", { refused })],
  ]);
});

t.test("a landing gives way to people, and to another worker until that lapses", async (t) => {
  choices(t, delivered, [
    [{ seen: { open: false } }, ends.withdrawn({ type: "withdraw", pull: 40 })],
    [{ pr: { state: "merged" } }, ends.merged("merge")],
    [{ own: { phase: "held" } }, { moves: [] }],
    [{ own: { phase: "handing-off" } }, { moves: [], outcome: "handed-off" }],
    [{ own: { phase: "landing" } }, waits("another worker is landing it", { lookAgainAt: 15_000 })],
    [{ own: { phase: "landing", expiresAt: 5000 } }, sends("merge")],
  ]);
});

t.test("a landing under way checks everything again before each write", async (t) => {
  const back = { ...noted(), outcome: "delivered", lookAgainAt: 5000 };
  choices(t, landing, [
    [{}, { moves: [], effect: write("merge") }],
    [sent("merge", "unanswered"), { moves: [], effect: write("merge") }],
    [{ seen: { open: false } }, ends.withdrawn({ type: "withdraw", pull: 40 })],
    [{ merge: { checks: { rollup: "failure" } } }, { ...back, why: "the checks of its pull request failed" }],
    [{ merge: { madeDraft: true } }, waits(DRAFTED, noted())],
    [pending, polls(PENDING, noted())],
    [
      { own: { criteria: ["a"] }, history: { pull: 40, grades: { a: "unmet" } } },
      waits("a criterion is graded unmet", noted()),
    ],
    [behind, back],
    [{ merge: undefined }, back],
    [{ pr: undefined }, back],
    [{ own: { checked: undefined } }, { ...back, moves: moves("deliver") }],
  ]);
});

t.test("a write short of a merge is recorded, and starts the wait afresh", async (t) => {
  const done = (why, more) => waits(why, { ...noted({ at: 5000, ...more }), lookAgainAt: 5000 });
  choices(t, landing, [
    [sent("mark-ready", "done"), done("its pull request was marked ready, and its checks are yet to run")],
    [
      { ...sent("update", "done"), ...having({ baseWasRed: true, ...turn }) },
      done(UPDATING, { sent: "update", ...turn }),
    ],
    [sent("enqueue", "done"), done(QUEUED, { sent: "enqueue" })],
    [
      {
        ...sent("dequeue", "done"),
        ...having({ sent: "enqueue" }),
        merge: { queue: "queued", feedback: [changesBy()] },
      },
      done("it was taken out of the merge queue"),
    ],
  ]);
});

t.test("a merge is trusted before GitHub shows it, and says if nothing stood guard", async (t) => {
  const unchecked = { ...sent("merge", "done"), merge: { checks: { rollup: "none" } } };
  choices(t, landing, [
    [sent("merge", "done"), ends.merged()],
    [{ pr: { state: "merged" }, merge: undefined }, ends.merged()],
    [unchecked, { ...ends.merged(), why: "merged with no check and no verify" }],
    [{ ...unchecked, ...having({ by: "test" }) }, ends.merged()],
  ]);
});

t.test("a merge that ends a turn is put on the board at once", async (t) => {
  const tidied = { ...landing, pr: { state: "merged" }, seen: { open: false, labels: [] } };
  const freed = { moves: moves("free"), outcome: "merged" };
  choices(t, tidied, [
    [{}, { ...freed, canWaitMs: 300_000 }],
    [having(turn), freed],
  ]);
});

t.test("another worker's landing is not called merged before it is", async (t) => {
  for (const wish of [
    { type: "finish", done: true },
    { type: "grade", grading: {} },
  ])
    t.equal(
      decide({ ...delivered, own: { phase: "landing", checked }, wish }).outcome,
      "delivered",
      wish.type,
    );
});

t.test("a person's draft is marked ready only after a round that began later", async (t) => {
  const draftAt = (draftAt) => ({ merge: { draft: true, madeDraft: true, draftAt } });
  choices(t, { ...delivered, own: { ...delivered.own, since: 100, rework: ["requested"] } }, [
    [draftAt(99), sends("mark-ready")],
    [draftAt(100), waits(DRAFTED)],
    [draftAt(undefined), waits(DRAFTED)],
    [{ ...draftAt(99), own: { rework: undefined } }, waits(DRAFTED)],
  ]);
});

t.test("a pause stops every write but the one that leaves the merge queue", async (t) => {
  const pause = { by: "ana", at: 0 };
  const held = waits("the fleet is paused by ana");
  const queued = { pause, merge: { queue: "queued" } };
  choices(t, delivered, [
    [{ pause }, held],
    [{ pause, ...behind }, held],
    [{ pause, merge: { draft: true } }, held],
    [{ pause, merge: { queue: "outside" } }, held],
    [queued, held],
    [{ ...queued, ...having({ sent: "enqueue" }) }, sends("dequeue", { sent: "enqueue" })],
  ]);
});

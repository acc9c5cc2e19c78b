import t from "tap";
import { fingerprints } from "../../../lib/core/claims/grades.ts";
import { reworkIn, reworkOf } from "../../../lib/core/claims/rework.ts";
import {
  changesBy,
  checked,
  checksOf,
  choices,
  claimedSubject,
  claimPolicy,
  decide,
  ends,
  entry,
  intent,
  lease,
  mergeability,
  STRANGER,
  table,
  threadBy,
} from "../examples.js";

const FAILED = "the checks of its pull request failed: ci";
const red = { checks: checksOf("failure", "ci:failure") };
const conflict = { merge: "conflict" };
const asked = { labels: ["ready-for-agent"] };
const delivery = (own, history) =>
  entry({
    pull: 40,
    lease: lease({ phase: "delivered", managed: true, slot: false, checked, ...own }),
    ...history,
  });

const due = ({ own, history, merge, seen, settings }) =>
  reworkOf(
    delivery(own, history),
    { subject: claimedSubject(seen), mergeability: merge && mergeability(merge) },
    { ...claimPolicy, ...settings },
    { now: 5000 },
  );

t.test("red checks cost an attempt, and a conflict, a review or a request costs none", async (t) => {
  table(t, due, [
    [{ merge: {} }, undefined],
    [{ merge: red }, { kinds: ["checks"], failure: FAILED }],
    [
      { merge: { checks: { rollup: "failure" } } },
      { kinds: ["checks"], failure: "the checks of its pull request failed" },
    ],
    [{ merge: conflict }, { kinds: ["conflict"] }],
    [{ merge: { feedback: [changesBy()] } }, { kinds: ["review"] }],
    [{ merge: {}, seen: asked }, { kinds: ["requested"] }],
    [
      { merge: { ...red, ...conflict, feedback: [threadBy()] }, seen: asked },
      { kinds: ["checks", "conflict", "review", "requested"] },
    ],
  ]);
});

t.test("each piece of trusted feedback starts one round, even under the fleet's own login", async (t) => {
  const feedback = (...list) => ({ merge: { feedback: list }, history: { answered: ["R1"] } });
  table(t, due, [
    [feedback(changesBy()), undefined],
    [feedback(changesBy(), threadBy()), { kinds: ["review"] }],
    [feedback(threadBy(STRANGER), changesBy(STRANGER, "R2")), undefined],
    [{ ...feedback(threadBy(STRANGER)), settings: { trust: ["eve"] } }, { kinds: ["review"] }],
    [feedback(threadBy({ login: "fleet", insider: false })), { kinds: ["review"] }],
  ]);
});

t.test("red checks start nothing on a draft, before they settle, or by the base's fault", async (t) => {
  const mended = (more) => ({ merge: red, own: { checked: { ...checked, baseWasRed: true, ...more } } });
  table(t, due, [
    [{ merge: { ...red, draft: true } }, undefined],
    [{ merge: red, settings: { settleMs: 5001 } }, undefined],
    [{ merge: { ...red, baseChecks: red.checks } }, undefined],
    [mended(), undefined],
    [mended({ land: false }), { kinds: ["checks"] }],
    [mended({ refused: { state: "", message: "Nothing to update." } }), { kinds: ["checks"] }],
  ]);
});

t.test("a pull request that a person has pushed to or made a draft is left until they ask", async (t) => {
  for (const theirs of [{ sha: "b" }, { draft: true, madeDraft: true }])
    table(t, due, [
      [{ merge: { ...conflict, ...theirs } }, undefined],
      [{ merge: { ...conflict, ...theirs }, seen: asked }, { kinds: ["conflict", "requested"] }],
    ]);
});

t.test("only an open pull request whose delivery is at rest gets Rework", async (t) => {
  table(t, (more) => due({ merge: conflict, ...more }), [
    [{ history: { lease: undefined } }, undefined],
    [{ own: { phase: "held" } }, undefined],
    [{ own: { phase: "landing", expiresAt: 5001 } }, undefined],
    [{ own: { phase: "landing", expiresAt: 5000 } }, { kinds: ["conflict"] }],
    [{ merge: { ...conflict, state: "closed" } }, undefined],
    [{ merge: undefined, seen: asked }, undefined],
  ]);
});

const OUT_OF_ROUNDS = "Its pull request #40 has had 5 rounds of Rework, and needs another (conflict).";
const outOfRounds = ends.handedOff(OUT_OF_ROUNDS, { type: "hand-off", reason: OUT_OF_ROUNDS, pull: 40 });
const outOfAttempts = ends.handedOff(`Attempt 3 of 3 failed: ${FAILED}`, {
  type: "release",
  failure: FAILED,
  pull: 40,
});

t.test("a landing gives way to Rework, or hands off once attempts or rounds are used up", async (t) => {
  const had = (more) => ({ history: { pull: 40, ...more } });
  const givesWay = (kind, why = `it needs Rework (${kind})`) => ({
    moves: [],
    outcome: "delivered",
    why,
    rework: [kind],
  });
  choices(t, { own: delivery().lease, pr: {}, wish: { type: "land" } }, [
    [{ merge: red, ...had({ attempts: 1 }) }, givesWay("checks", FAILED)],
    [
      { merge: red, ...had({ attempts: 2 }) },
      { ...outOfAttempts, why: FAILED },
    ],
    [{ merge: conflict, ...had({ attempts: 2, rounds: 4 }) }, givesWay("conflict")],
    [
      { merge: conflict, ...had({ rounds: 5 }) },
      { ...outOfRounds, why: "it needs Rework (conflict)" },
    ],
    [{ merge: {}, seen: asked, ...had({ rounds: 5 }) }, givesWay("requested")],
  ]);
});

/** A lease that has just been taken over a delivery with `history`. */
const taking = (history) => ({
  own: intent("claiming", { slot: false }),
  history: { pull: 40, ...history },
  pr: {},
  wish: { type: "claim", before: delivery({}, history), slot: false },
});
const round = (rework, answering = []) => ({
  moves: [
    { type: "round", ...rework },
    {
      type: "shown",
      lease: {
        assigned: true,
        criteria: fingerprints([{ text: "adds up" }]),
        branch: "fleetgate/12",
        answering,
      },
      forgetPull: false,
    },
  ],
});
const refusal = {
  reason: "claimed",
  detail: "its pull request gets no Rework now",
  fix: 'See where it stands with "fleetgate status".',
};

t.test("a Claim for Rework judges the pull request afresh, and notes what it will answer", async (t) => {
  choices(t, taking(), [
    [{ merge: red }, round({ kinds: ["checks"], failure: FAILED })],
    [{ merge: { feedback: [changesBy(), threadBy(STRANGER)] } }, round({ kinds: ["review"] }, ["R1"])],
    [{ merge: {} }, { moves: [{ type: "restore", entry: delivery() }], outcome: "delivered", refusal }],
    [
      { ...taking({ rounds: 5 }), merge: conflict },
      { ...outOfRounds, refusal },
    ],
    [
      { ...taking({ attempts: 2 }), merge: red },
      { ...outOfAttempts, refusal },
    ],
  ]);
  t.strictSame(decide({ ...taking(), merge: {} }).entry, delivery(), "the delivery stands as it was");
});

t.test("a person's request still counts once the Claim has taken their label off", async (t) => {
  const effect = {
    type: "change-issue",
    change: { addLabel: "in-progress", removeLabel: "ready-for-agent" },
  };
  const sent = (effect) => [{ effect, phase: "claiming", result: "done" }];
  choices(t, { ...taking(), merge: {} }, [
    [{ seen: asked }, { moves: [], effect }],
    [{ sent: sent(effect) }, round({ kinds: ["requested"] })],
    [
      { sent: sent({ ...effect, change: { assign: true } }), merge: conflict },
      round({ kinds: ["conflict"] }),
    ],
  ]);
});

t.test("a report names the kinds of a round", async (t) => {
  table(t, reworkIn, [
    [entry(), {}],
    [delivery(), {}],
    [delivery({ rework: ["checks"] }), { rework: [{ kind: "checks" }] }],
  ]);
});

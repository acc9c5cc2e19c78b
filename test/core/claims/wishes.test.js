import t from "tap";
import { UNTRUSTED_EDIT_REASON } from "../../../lib/core/claims/agreement.ts";
import { choices, decide, ends, moves, refusal } from "../examples.js";

const holder = (type, more) => ({ claim: "12-abc", wish: { type, ...more } });
const lost = (why) => ({ moves: [], lost: why });
const closed = { seen: { open: false } };
const merged = { pr: { state: "merged" } };
const PULL = { type: "pull", pull: 40, branch: "topic" };

t.test("a wish is refused once the Claim is no longer the asker's", async (t) => {
  choices(t, holder("hold"), [
    [{}, { moves: [] }],
    [{ own: null }, lost("it has ended, or was never made in acme/shop on this store")],
    [{ claim: "12-old" }, lost("someone else holds its Ticket")],
    [{ own: { phase: "releasing" } }, lost("it is releasing")],
    [closed, lost("its issue was closed")],
    [{ seen: null }, lost("its issue was deleted or moved")],
    [{ ...closed, ...merged }, { moves: [] }],
    [holder("claim"), lost("another worker is ending it")],
  ]);
});

t.test("a holder renews until it has delivered, and grades by the brief's numbers", async (t) => {
  choices(t, holder("renew", { ttl: 9 }), [
    [{}, { moves: [{ type: "renew", ttl: 9 }] }],
    [{ own: { phase: "delivered" } }, { moves: [], outcome: "delivered" }],
    [
      { ...holder("grade", { grading: { met: [2] } }), own: { criteria: ["a", "b"] } },
      { moves: [{ type: "grade", grades: { b: "met" } }] },
    ],
  ]);
});

t.test("a delivery needs a pull request, and under a Run only notes it", async (t) => {
  const vouching = (sha) => ({ type: "deliver", checked: { sha, at: 5000, land: false } });
  const delivered = (...list) => ({ moves: moves(...list), outcome: "delivered" });
  choices(t, { ...holder("deliver"), pr: {} }, [
    [{}, delivered(PULL, vouching(""))],
    [{ pr: { sha: "a" } }, delivered(PULL, vouching("a"))],
    [{ own: { managed: true } }, delivered(PULL)],
    [{ own: { phase: "delivered" } }, delivered(PULL, vouching(""))],
    [{ own: { phase: "landing" } }, delivered(PULL)],
    [merged, ends.merged("merge")],
  ]);
  for (const pr of [undefined, { state: "closed" }])
    t.strictSame(
      refusal(() => decide({ ...holder("deliver"), pr })),
      [
        "invalid-input",
        "The Claim 12-abc has no open pull request to deliver",
        'Open one as fleet, from the branch fleetgate/12 or with "Closes #12" in its body.',
      ],
    );
});

t.test("a holder gives its Ticket back with its open pull request, or finishes doing so", async (t) => {
  const handOff = (reason) => ends.handedOff(reason, { type: "hand-off", reason, pull: 40 });
  choices(t, { ...holder("release", { failure: "red" }), pr: {} }, [
    [{}, ends.released({ type: "release", pull: 40, failure: "red" })],
    [{ pr: undefined }, ends.released({ type: "release", failure: "red" })],
    [holder("hand-off", { reason: "Unclear." }), handOff("Unclear.")],
    [{ seen: { untrustedEdit: true } }, handOff(UNTRUSTED_EDIT_REASON)],
    [merged, ends.merged("merge")],
    [closed, lost("its issue was closed")],
    [{ own: { phase: "releasing" } }, ends.released("resume")],
    [{ own: { phase: "handing-off", reason: "Unclear." } }, ends.handedOff("Unclear.", "resume")],
    [{ own: { phase: "merging" } }, lost("it is merging")],
  ]);
});

t.test("a forced Release overrides whoever holds the Ticket", async (t) => {
  choices(t, { wish: { type: "release" } }, [
    [{}, ends.released("release")],
    [{ seen: null }, { moves: moves("release", "free"), outcome: "released" }],
    [{ own: { phase: "landing" } }, ends.released("release")],
    [{ own: { phase: "claiming" }, ...merged }, ends.released("release")],
    [{ own: { phase: "merging" } }, ends.merged("resume")],
  ]);
});

t.test(
  "a forced Hand-off is not turned into the Release that it finds under way",

  async (t) => {
    const wish = { type: "hand-off", reason: "Stop." };
    t.equal(decide({ own: { phase: "releasing" }, wish }).outcome, "handed-off");
  },
);

t.test("an attempt that is done is delivered, with its grades and the commit that was checked", async (t) => {
  const grade = { type: "grade", grades: { a: "met" } };
  const checked = { sha: "a", land: true };
  choices(t, { own: { criteria: ["a"], managed: true }, pr: {}, settings: { settleMs: 100 } }, [
    [
      holder("finish", { done: true }),
      { moves: moves(PULL, "deliver"), outcome: "delivered", lookAgainAt: 5100 },
    ],
    [
      { ...holder("finish", { done: true }), pr: { draft: true } },
      { moves: moves(PULL, "deliver"), outcome: "delivered", lookAgainAt: 5000 },
    ],
    [holder("finish", { excused: true }), ends.released({ type: "release", pull: 40, excused: true })],
    [
      holder("finish", { done: true, grading: { met: [1] }, checked }),
      {
        moves: [grade, PULL, { type: "deliver", checked: { ...checked, at: 5000 } }],
        outcome: "delivered",
        lookAgainAt: 5100,
      },
    ],
    [
      holder("finish", { failure: "red", grading: { met: [1] } }),
      ends.released(grade, { type: "release", pull: 40, failure: "red" }),
    ],
  ]);
});

t.test("what has happened on GitHub meanwhile decides how an attempt ends", async (t) => {
  const reason = "Its pull request #40 was closed without being merged.";
  choices(t, holder("finish", { done: true }), [
    [{}, ends.released("release")],
    [merged, ends.merged("merge")],
    [closed, ends.withdrawn("withdraw")],
    [{ pr: { state: "closed" } }, ends.handedOff(reason, { type: "hand-off", reason })],
    [{ own: { phase: "delivered" } }, { moves: [], outcome: "delivered" }],
    [{ own: { phase: "delivered" }, ...merged }, ends.merged("merge")],
    [{ own: { phase: "handing-off" } }, { moves: [], outcome: "handed-off" }],
  ]);
});

t.test("a Release unless opened spares only a pull request that the Claim itself opened", async (t) => {
  const outcomeOf = (situation) => {
    const { moves, outcome } = decide({ ...holder("release", { unlessOpened: true }), ...situation });
    return [moves.map(({ type }) => type), outcome];
  };
  t.same(outcomeOf({}), [["release"], "released"]);
  t.same(outcomeOf({ pr: { state: "closed" } }), [["release"], "released"]);
  t.same(outcomeOf({ pr: {} }), [["pull", "deliver"], "delivered"]);
  t.same(outcomeOf({ pr: {}, history: { pull: 40 } }), [["release"], "released"]);
  t.same(outcomeOf({ pr: {}, history: { pull: 40 }, own: { phase: "delivered" } }), [[], "delivered"]);
});

import t from "tap";
import { chooseLanding } from "../../../lib/core/claims/landing.ts";
import { checked, choices, decide, ends, intent, mergeability, moves, table } from "../examples.js";

const RED = "the checks of its pull request failed";
const EARLY = "its checks may not have started yet";
const PENDING = "its checks did not finish in time";
const DRAFTED = "a person made its pull request a draft";
const MERGE = { type: "merge", pull: 40, sha: "a" };
const READY = { type: "mark-ready", node: "PR40" };

const next = ({ now = 1100, refused, ...more }) =>
  chooseLanding(mergeability(more), { ...checked, at: 1000, refused }, 100, now);
const fail = (why) => ({ type: "fail", why });
const wait = (why, until = 2100) => ({ type: "wait", why, until });

t.test("a fault in the pull request fails its landing", async (t) => {
  table(t, next, [
    [{ sha: "b", draft: true }, fail("a commit was pushed to its pull request after the work was checked")],
    [{ merge: "conflict", draft: true }, fail("its pull request conflicts with the base branch")],
    [{ checks: "failure" }, fail(RED)],
    [{ merge: "behind" }, fail("its pull request must be brought up to date with the base branch")],
  ]);
});

t.test("nothing merges until it is ready and green, and has had time to show checks", async (t) => {
  table(t, next, [
    [{}, { type: "merge" }],
    [{ checks: "none" }, { type: "merge" }],
    [{ draft: true }, { type: "mark-ready" }],
    [
      { draft: true, madeDraft: true, sha: "b" },
      { type: "wait", why: DRAFTED },
    ],
    [{ now: 1099, checks: "failure" }, wait(EARLY, 1100)],
    [{ base: "old" }, { type: "wait", why: "its pull request is aimed at old, and the base branch is main" }],
    [{ readyAt: 1050 }, wait(EARLY, 1150)],
    [{ checks: "pending" }, wait(PENDING)],
    [{ merge: "unknown" }, wait(PENDING)],
    [{ merge: "blocked" }, wait("GitHub would not merge it, as when a review is required")],
  ]);
});

t.test("it is looked at again after half its wait, from a second to a minute", async (t) => {
  table(t, (now) => next({ now, checks: "pending" }).until - now, [
    [2000, 1000],
    [11_000, 5000],
    [900_000, 60_000],
  ]);
});

t.test("a refused merge is sent again only once the pull request has changed", async (t) => {
  const refused = { state: "a false success possible", message: "No." };
  table(t, next, [
    [{ refused }, wait("No.")],
    [{ refused, checks: "none" }, { type: "merge" }],
  ]);
});

const delivered = {
  own: { phase: "delivered", checked },
  history: { pull: 40 },
  pr: {},
  merge: {},
  wish: { type: "land" },
};
const landing = { ...delivered, own: intent("landing", { checked }) };
const waits = (why, more) => ({ moves: [], outcome: "delivered", why, ...more });
const sends = (effect) => ({ moves: moves("land"), outcome: "merged", effect });
const failed = { ...ends.released({ type: "release", pull: 40, failure: RED }), why: RED };
const sent = (effect, result, more) => [{ effect, phase: "landing", result, ...more }];
const graded = (grades) => ({ own: { criteria: ["a", "b"] }, history: { pull: 40, grades } });

t.test("a landing begins only when there is something to send", async (t) => {
  const unchecked = waits("no commit of its pull request was checked");
  choices(t, delivered, [
    [{}, sends(MERGE)],
    [{ merge: { draft: true } }, sends(READY)],
    [{ merge: { checks: "pending" } }, waits(PENDING, { lookAgainAt: 7500 })],
    [{ merge: { draft: true, madeDraft: true } }, waits(DRAFTED)],
    [{ merge: { checks: "failure" } }, failed],
    [{ merge: undefined }, unchecked],
    [{ own: { checked: undefined } }, unchecked],
    [graded({ a: "met", b: "unmet" }), waits("a criterion is graded unmet")],
    [graded({ a: "unverifiable", old: "unmet" }), sends(MERGE)],
  ]);
});

t.test("a landing gives way to people, and to another worker until that lapses", async (t) => {
  choices(t, delivered, [
    [{ seen: { open: false } }, ends.withdrawn("withdraw")],
    [{ pr: { state: "merged" } }, ends.merged("merge")],
    [{ own: { phase: "held" } }, { moves: [] }],
    [{ own: { phase: "handing-off" } }, { moves: [], outcome: "handed-off" }],
    [{ own: { phase: "landing" } }, waits("another worker is landing it", { lookAgainAt: 15_000 })],
    [{ own: { phase: "landing", expiresAt: 5000 } }, sends(MERGE)],
  ]);
});

t.test("a landing under way checks everything again before each write", async (t) => {
  const back = { moves: moves("deliver"), outcome: "delivered" };
  choices(t, landing, [
    [{}, { moves: [], effect: MERGE }],
    [{ sent: sent(MERGE, "unanswered") }, { moves: [], effect: MERGE }],
    [{ seen: { open: false } }, ends.withdrawn("withdraw")],
    [{ merge: { checks: "failure" } }, failed],
    [{ merge: { madeDraft: true } }, waits(DRAFTED, { moves: [{ type: "deliver", checked }] })],
    [{ merge: undefined, pr: undefined }, back],
    [{ own: { checked: undefined } }, back],
    [{ history: {} }, back],
  ]);
});

t.test("a landing trusts its own writes before GitHub shows them", async (t) => {
  const settling = (lookAgainAt) => waits(EARLY, { moves: [{ type: "deliver", checked }], lookAgainAt });
  const draft = { merge: { draft: true }, settings: { settleMs: 2000 } };
  choices(t, landing, [
    [{ sent: sent(MERGE, "done") }, ends.merged()],
    [{ pr: { state: "merged" } }, ends.merged()],
    [
      { ...draft, sent: sent(READY, "unanswered") },
      { moves: [], effect: READY },
    ],
    [{ ...draft, sent: sent(READY, "done") }, settling(7000)],
    [{ ...draft, merge: { readyAt: 4000 }, sent: sent(READY, "done") }, settling(6000)],
  ]);
});

t.test("GitHub's refusal is remembered with the delivery", async (t) => {
  const refused = (message) =>
    waits(message, {
      moves: [
        { type: "deliver", checked: { ...checked, refused: { state: "a false success possible", message } } },
      ],
      lookAgainAt: 7500,
    });
  choices(t, landing, [
    [{ sent: sent(MERGE, "refused", { message: "No." }) }, refused("No.")],
    [{ sent: sent(MERGE, "refused") }, refused("")],
  ]);
});

t.test(
  "a criterion graded unmet while a landing waits for its turn stops the merge",

  async (t) => {
    t.equal(
      decide({
        ...landing,
        own: { ...landing.own, criteria: ["a"] },
        history: { pull: 40, grades: { a: "unmet" } },
      }).effect,
      undefined,
    );
  },
);

t.test("another worker's landing is not called merged before it is", async (t) => {
  for (const wish of [
    { type: "finish", done: true },
    { type: "grade", grading: {} },
  ])
    t.not(decide({ ...delivered, own: { phase: "landing", checked }, wish }).outcome, "merged", wish.type);
});

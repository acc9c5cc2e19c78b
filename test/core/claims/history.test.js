import t from "tap";
import { EMPTY_BOARD, shed } from "../../../lib/core/claims/board.ts";
import { applyMoves, movesOn } from "../../../lib/core/claims/moves.ts";
import { attemptRules, boardOf, entry, lease, moves, REPO, stored } from "../examples.js";

const usage = { costUsd: 1.5 };
const first = { repo: REPO, number: 12, claim: "12-abc", host: "attic" };
const claim = {
  type: "claim",
  lease: { id: "12-new", login: "fleet", host: "desk", ttl: 600_000, managed: true },
};
const held = (own) => boardOf(entry({ lease: lease({ host: "attic", since: 1000, ...own }) }));

/** The history after each `[time, ...moves]` of worker w2. */
const after = (board, ...steps) =>
  stored(
    steps.reduce(
      (board, [now, ...list]) =>
        applyMoves(board, movesOn(entry(), "w2", moves(...list)), now, attemptRules).board,
      board,
    ).ended,
  );

const delivery = [5000, { type: "use", usage }, { type: "pull", pull: 40, branch: "b" }, "deliver"];
const delivered = { ...first, at: 5000, workedMs: 4000, usage, pull: 40 };

t.test("a Claim's time ends when its agent stops, and its outcome joins it later", async (t) => {
  t.strictSame(after(held(), [2000, "renew"]), undefined);
  t.strictSame(after(held(), delivery, [6000, "renew"]), [delivered]);
  t.strictSame(after(held(), delivery, [9000, "merge", "free"]), [
    { ...delivered, at: 9000, outcome: "merged" },
  ]);
});

t.test("a failure and a Hand-off keep the start of their reasons", async (t) => {
  const ended = { ...first, at: 5000, workedMs: 4000 };
  t.strictSame(after(held(), [5000, { type: "release", failure: "it hung" }, "free"]), [
    { ...ended, outcome: "released", why: "it hung" },
  ]);
  t.strictSame(after(held(), [5000, { type: "hand-off", reason: "x".repeat(300) }, "free"]), [
    { ...ended, outcome: "handed-off", why: `${"x".repeat(199)}…` },
  ]);
});

t.test("Rework keeps the delivery that it replaces, and notes its failure", async (t) => {
  t.strictSame(after(held(), delivery, [6000, claim]), [delivered]);
  const round = { type: "round", kinds: ["checks"], failure: "red" };
  t.strictSame(after(held(), delivery, [6000, claim, round, "shown"], [9000, "deliver"]), [
    { ...delivered, at: 6000, why: "red" },
    { ...first, claim: "12-new", host: "desk", at: 9000, workedMs: 3000, pull: 40 },
  ]);
});

t.test("a takeover keeps the lapsed Claim's time, and does not count it twice", async (t) => {
  t.strictSame(
    after(held({ phase: "claiming", managed: true }), [50_000, claim, "shown"], [53_000, "deliver"]),
    [
      { ...first, at: 50_000, workedMs: 9000, why: "its Claim lapsed, and was taken over" },
      { ...first, claim: "12-new", host: "desk", at: 53_000, workedMs: 3000 },
    ],
  );
});

t.test("a Claim that reached no agent has no time", async (t) => {
  t.strictSame(after(EMPTY_BOARD, [5000, claim, "free"]), undefined);
  t.strictSame(after(EMPTY_BOARD, [5000, claim, { type: "hand-off", reason: "No." }, "free"]), [
    { ...first, claim: "12-new", host: "desk", at: 5000, outcome: "handed-off", why: "No." },
  ]);
});

t.test("a full store gives up the older half of the history first", async (t) => {
  const board = boardOf(entry({ attempts: 1 }));
  t.strictSame(shed({ ...board, ended: [1, 2, 3] }), { ...board, ended: [3] });
  t.strictSame(shed({ ...board, ended: [] }), { ...EMPTY_BOARD, ended: [] });
});

t.test("usage that is told after a Claim has ended joins it once", async (t) => {
  const used = (board) =>
    applyMoves(board, [{ type: "used", claim: "12-abc", usage }], 0, attemptRules).board;
  const board = used({ ...EMPTY_BOARD, ended: [{ claim: "other" }, first] });
  t.strictSame(board.ended, [{ claim: "other" }, { ...first, usage }]);
  t.equal(used(board), board);
  t.equal(used(EMPTY_BOARD), EMPTY_BOARD);
});

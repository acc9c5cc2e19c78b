import t from "tap";
import { EMPTY_BOARD } from "../../../lib/core/claims/board.ts";
import { applyMoves, lockOn, movesOn } from "../../../lib/core/claims/moves.ts";
import { attemptRules, boardOf, entry, lease, moves, REPO, stored, table } from "../examples.js";

const ticket = { repo: REPO, number: 12 };
const apply = (board, list, now = 5000) => applyMoves(board, list, now, attemptRules);
const onTicket = (board, ...list) => apply(board, movesOn(entry(), "w2", moves(...list)));
const held = (own) => boardOf(entry({ lease: lease(own) }));
const claim = { type: "claim", lease: { id: "12-new", login: "fleet", ttl: 600_000, slot: true } };

t.test("moves are addressed by the Ticket's key alone", async (t) => {
  t.strictSame(movesOn(entry(), "w2", moves("free")), [
    { type: "ticket", ticket, worker: "w2", move: { type: "free" } },
  ]);
});

t.test("each change of phase is a transition, and a new Claim starts from none", async (t) => {
  const step = (from, to, claim = "12-abc") => ({ ...ticket, claim, from, to });
  table(t, ([board, ...list]) => onTicket(board, ...list).transitions, [
    [
      [EMPTY_BOARD, claim, "shown"],
      [step(null, "claiming", "12-new"), step("claiming", "held", "12-new")],
    ],
    [[held(), claim], [step(null, "claiming", "12-new")]],
    [
      [held(), "renew", "release", "free"],
      [step("held", "releasing"), step("releasing", null)],
    ],
    [[boardOf(entry({ attempts: 1 })), "forget"], []],
  ]);
});

t.test("a forbidden move leaves the very same board", async (t) => {
  const board = held();
  t.equal(onTicket(board, "free").board, board);
});

t.test("only a Claim is an admission, and only a freed ending is remembered", async (t) => {
  t.strictSame(
    [claim, "renew"].map((move) => onTicket(held(), move).board.admittedAt),
    [5000, 0],
  );
  table(t, ([phase, move]) => onTicket(held({ phase }), move).board.ended, [
    [["releasing", "free"], [{ ...ticket, claim: "12-abc", outcome: "released", at: 5000 }]],
    [["claiming", "free"], undefined],
    [["releasing", "resume"], undefined],
  ]);
  t.strictSame(stored(onTicket(held(), "merge").board.entries), [
    entry({
      lease: lease({ phase: "merging", worker: "w2", slot: false, expiresAt: 95_000 }),
      touchedAt: 5000,
    }),
  ]);
});

t.test("renewing a lapsed Claim does not bring back a slot that has gone", async (t) => {
  const { entries, handovers } = onTicket({ ...held({ expiresAt: 100 }), admittedAt: 100 }, "renew").board;
  t.strictSame([entries[0].lease.slot, handovers], [false, 1]);
});

t.test("locks lapse at their expiry, and each one taken or freed is a handover", async (t) => {
  const lock = (name, expiresAt) => ({ name, worker: `w-${name}`, slot: false, expiresAt });
  const board = { ...EMPTY_BOARD, locks: [lock("a", 10), lock("b", 11), lock("c", 20)] };
  const after = (move) => apply(board, [move], 10).board;
  t.strictSame([lockOn(board, ["z", "b"], 9), lockOn(board, ["b"], 11)], [lock("b", 11), undefined]);
  table(t, after, [
    [
      { type: "lock", lock: lock("c", 30) },
      { ...board, locks: [lock("b", 11), lock("c", 30)], handovers: 1, admittedAt: 10 },
    ],
    [
      { type: "unlock", worker: "w-b" },
      { ...board, locks: [lock("a", 10), lock("c", 20)], handovers: 1 },
    ],
    [
      { type: "opened", pull: ticket },
      { ...board, opened: [{ ...ticket, at: 10 }] },
    ],
  ]);
  t.equal(after({ type: "unlock", worker: "nobody" }), board);
});

t.test("only an agent's delivery is dated on the board, and not a landing that waits", async (t) => {
  table(t, ([phase, move]) => onTicket(held({ phase }), move).board.deliveredAt, [
    [["held", "deliver"], 5000],
    [["landing", "deliver"], undefined],
    [["held", "renew"], undefined],
  ]);
});

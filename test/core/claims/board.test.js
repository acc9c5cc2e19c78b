import t from "tap";
import {
  blankEntry,
  EMPTY_BOARD,
  entriesOf,
  entryOf,
  isCooling,
  isLive,
  isStranded,
  lateToList,
  PHASES,
  put,
  resumable,
  shed,
  withOpened,
} from "../../../lib/core/claims/board.ts";
import { lockOn, withLock, withoutLock } from "../../../lib/core/claims/lifecycle.ts";
import { entry, lease, REPO, table } from "../examples.js";

const FORTNIGHT = 14 * 24 * 3_600_000;
const boardOf = (...entries) => ({ ...EMPTY_BOARD, entries });

t.test("entries go by repository, in any case, and number", async (t) => {
  const board = boardOf(entry({ repo: "a/b" }), entry({ number: 1 }), entry());
  t.equal(entryOf(board, "Acme/Shop", 12), board.entries[2]);
  t.strictSame(
    [...entriesOf(board, "Acme/Shop")],
    [
      [1, board.entries[1]],
      [12, board.entries[2]],
    ],
  );
  t.strictSame(blankEntry(entry({ attempts: 2, pull: 4, touchedAt: 9 })), entry());
});

t.test("a lease lapses at its expiry unless delivered, and only a held one strands", async (t) => {
  const where = (holds) => PHASES.filter((phase) => holds(lease({ phase })));
  t.strictSame(
    where((own) => isLive(own, 9999)),
    ["claiming", "held", "delivered", "releasing", "handing-off", "merging", "withdrawing"],
  );
  t.strictSame(
    where((own) => isLive(own, 10_000)),
    ["delivered"],
  );
  t.strictSame(
    where((own) => isStranded({ lease: own }, 9999)),
    [],
  );
  t.strictSame(
    where((own) => isStranded({ lease: own }, 10_000)),
    ["held"],
  );
  t.strictSame([isLive(undefined, 0), isStranded(entry(), 0)], [false, false]);
});

t.test("an entry stays only while it has something to say", async (t) => {
  table(
    t,
    (more) => put(boardOf(entry({ attempts: 1 })), entry(more), 5).entries.map(({ touchedAt }) => touchedAt),
    [
      [{}, []],
      [{ lease: lease() }, [5]],
      [{ attempts: 1 }, [5]],
      [{ attempts: 1, handedOff: true }, []],
      [{ pull: 40 }, [5]],
      [{ grades: { a: "met" } }, [5]],
    ],
  );
});

t.test("an entry with no lease is forgotten after a fortnight", async (t) => {
  const board = boardOf(entry({ number: 1, attempts: 1 }), entry({ number: 2, lease: lease() }));
  table(t, (now) => put(board, entry(), now).entries.map(({ number }) => number), [
    [FORTNIGHT - 1, [1, 2]],
    [FORTNIGHT, [2]],
  ]);
});

t.test("a handover is counted only when a slot is given up", async (t) => {
  const [slot, none] = [lease(), lease({ slot: false })];
  table(
    t,
    ([before, after]) => put(boardOf(entry({ lease: before })), entry({ lease: after }), 0).handovers,
    [
      [[slot, none], 1],
      [[slot], 1],
      [[slot, slot], 0],
      [[none, none], 0],
      [[undefined, slot], 0],
    ],
  );
});

t.test("a new pull request is noted once, for the two minutes that a listing may lag", async (t) => {
  const board = put(EMPTY_BOARD, entry({ pull: 40 }), 5);
  const noted = [{ repo: REPO, number: 40, at: 5 }];
  t.strictSame(board.opened, noted);
  for (const again of [entry({ pull: 40 }), entry()]) t.strictSame(put(board, again, 9).opened, noted);
  table(t, ([repo, now]) => lateToList(board, repo, now), [
    [["Acme/Shop", 120_004], [40]],
    [[REPO, 120_005], []],
    [["a/b", 5], []],
  ]);
  table(t, ([repo, number, now]) => withOpened(board, { repo, number }, now).opened.map(({ at }) => at), [
    [[REPO, 40, 9], [9]],
    [
      ["a/b", 40, 9],
      [5, 9],
    ],
    [
      [REPO, 41, 120_004],
      [5, 120_004],
    ],
    [[REPO, 41, 120_005], [120_005]],
  ]);
});

t.test("locks lapse at their expiry, and each one taken or freed is a handover", async (t) => {
  const lock = (name, expiresAt) => ({ name, worker: `w-${name}`, slot: false, expiresAt });
  const board = { ...EMPTY_BOARD, locks: [lock("a", 10), lock("b", 11), lock("c", 20)] };
  t.strictSame([lockOn(board, ["z", "b"], 9), lockOn(board, ["b"], 11)], [lock("b", 11), undefined]);
  t.strictSame(withLock(board, lock("c", 30), 10), {
    ...board,
    locks: [lock("b", 11), lock("c", 30)],
    handovers: 1,
    admittedAt: 10,
  });
  t.strictSame(withoutLock(board, "w-b"), { ...board, locks: [lock("a", 10), lock("c", 20)], handovers: 1 });
  t.equal(withoutLock(board, "nobody"), board);
});

t.test("a board sheds the history that has lain idle longest, and never a lease", async (t) => {
  const [held, old, recent] = [entry({ lease: lease() }), entry({ number: 1 }), entry({ number: 2 })];
  t.strictSame(shed(boardOf(old, held, recent)), boardOf(held, recent));
  t.strictSame(shed(boardOf(held, old, recent)), boardOf(held, recent));
  t.equal(shed(boardOf(held)), undefined);
  t.strictSame(EMPTY_BOARD, { entries: [], locks: [], opened: [], handovers: 0, admittedAt: 0 });
});

t.test("a Ticket cools until its time, unless a person has had it", async (t) => {
  const cooling = [{}, { coolsUntil: 6 }, { coolsUntil: 5 }, { coolsUntil: 6, handedOff: true }];
  t.strictSame(
    cooling.map((more) => isCooling(entry(more), 5)),
    [false, true, false, false],
  );
});

t.test("Stranded Tickets, and those given back with a pull request, can be resumed", async (t) => {
  const board = boardOf(
    entry({ number: 1, pull: 40 }),
    entry({ number: 2, attempts: 1 }),
    entry({ number: 3, lease: lease({ expiresAt: 5 }) }),
    entry({ number: 4, lease: lease(), pull: 41 }),
    entry({ number: 5, repo: "a/b", pull: 42 }),
  );
  t.strictSame(resumable(board, "acme/shop", 5), [1, 3]);
});

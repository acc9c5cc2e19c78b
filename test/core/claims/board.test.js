import t from "tap";
import {
  blankEntry,
  EMPTY_BOARD,
  ENDINGS,
  entriesOf,
  entryOf,
  isCooling,
  isHard,
  isLive,
  isStranded,
  lateToList,
  PHASES,
  put,
  reposOn,
  resumable,
  shed,
  withEnded,
  withOpened,
  withoutLostSlot,
  withRenames,
} from "../../../lib/core/claims/board.ts";
import { boardOf, entry, lease, REPO, table } from "../examples.js";

const FORTNIGHT = 14 * 24 * 3_600_000;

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
    ["claiming", "held", "delivered", "landing", "releasing", "handing-off", "merging", "withdrawing"],
  );
  t.strictSame(
    where((own) => isLive(own, 10_000)),
    ["delivered", "landing"],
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

t.test("a lapsed Claim keeps its slot only if nobody has been admitted since", async (t) => {
  const after = ([own, admittedAt]) => withoutLostSlot({ admittedAt }, entry({ lease: own }), 5000);
  const lapsed = (more) => lease({ expiresAt: 100, ...more });
  table(t, after, [
    [[lapsed(), 99], entry({ lease: lapsed() })],
    [[lapsed(), 100], entry({ lease: lapsed({ slot: false }) })],
    [[lease(), 20_000], entry({ lease: lease() })],
    [[undefined, 100], entry()],
  ]);
});

t.test("the last 1,000 Claims of the past 14 days are kept", async (t) => {
  t.strictSame(ENDINGS, ["released", "handed-off", "merged", "withdrawn", "delivered"]);
  const kept = (times, at) =>
    withEnded(
      { ...EMPTY_BOARD, ended: times?.map((at) => ({ at, claim: `c${at}` })) },
      { at, claim: "new" },
    ).ended.map(({ at }) => at);
  t.strictSame(kept(undefined, 5), [5]);
  t.strictSame(kept([1, 2], 1_209_600_001), [2, 1_209_600_001]);
  const many = Array.from({ length: 1001 }, (_, i) => i);
  t.strictSame(kept(many.slice(0, -1), 1000), many.slice(1));
});

t.test("a renamed repository is renamed wherever the board names it", async (t) => {
  const named = (repo) => {
    const keys = [
      { repo, number: 1 },
      { repo: "a/b", number: 1 },
    ];
    return { ...EMPTY_BOARD, entries: keys, opened: keys, ended: keys };
  };
  const names = new Map([[REPO, "Acme/Store"]]);
  t.strictSame(withRenames(named("Acme/Shop"), names), named("Acme/Store"));
  t.strictSame(withRenames(boardOf(entry()), names).ended, []);
  const other = named("c/d");
  t.equal(withRenames(other, names), other);
  t.strictSame(reposOn(boardOf(entry({ repo: "Acme/Shop" }), entry(), entry({ repo: "a/b" }))), [
    REPO,
    "a/b",
  ]);
});

t.test("a Ticket known under both names of its repository keeps its lease", async (t) => {
  const board = boardOf(entry({ attempts: 1 }), entry({ repo: "acme/store", lease: lease() }));
  const renamed = withRenames(board, new Map([[REPO, "acme/store"]]));
  t.strictSame(entryOf(renamed, "acme/store", 12).lease, lease());
});

t.test("a Ticket is known to be hard once other work is delivered after its failure", async (t) => {
  table(t, ([deliveredAt, failedAt]) => isHard({ ...EMPTY_BOARD, deliveredAt }, entry({ failedAt })), [
    [[6, 5], true],
    [[5, 5], false],
    [[undefined, 5], false],
    [[6], false],
  ]);
});

import t from "tap";
import { announce, EMPTY_LEDGER, DEFAULT_PACE as rules } from "../../../lib/core/pace/ledger.ts";
import { forecast, leaveLine, readyAt, roomAt, takeTurn, timetable } from "../../../lib/core/pace/turns.ts";
import { stored, table } from "../examples.js";

const ledger = (more) => ({ ...EMPTY_LEDGER, ...more });
const waiter = (id, since, more) => ({ id, since, content: false, ...more });
const flight = { id: "f", content: false, leftAt: 0, expiresAt: 1500 };
const ids = ({ waiters }) => waiters.map(({ id }) => id).join("");
const times = (readies) => readies.map(({ at }) => at);

t.test("the rule that holds a write longest is the one named", async (t) => {
  const ready = ({ write, ...state }) =>
    readyAt(ledger(state), { content: true, batch: "b", ...write }, 10, { ...rules, hourly: 3 });
  const free = { at: 10, rule: "gap" };
  table(t, ready, [
    [{}, free],
    [{ sent: [1, 2], content: [1, 2, 3] }, free],
    [{ lastAt: 5 }, { at: 3005, rule: "gap" }],
    [
      { sent: [1, 2, 3, 4], lastAt: 4 },
      { at: 3_600_002, rule: "hour" },
    ],
    [{ stop: { until: 99 } }, { at: 99, rule: "stop" }],
    [{ content: [1, 2, 3, 4, 5] }, { at: 120_002, rule: "burst" }],
    [{ content: [1, 2, 3, 4, 5], write: { content: false } }, free],
    [
      {
        batches: [
          { id: "a", lastAt: 9 },
          { id: "b", lastAt: 5 },
        ],
      },
      { at: 30_005, rule: "batch" },
    ],
  ]);
});

t.test("a write that is ready leaves at once, as the one flight", async (t) => {
  const own = { id: "a", content: true, batch: "b", leftAt: 7, expiresAt: 1507 };
  t.strictSame(takeTurn(EMPTY_LEDGER, waiter("a", 7, { content: true, batch: "b" }), 7, rules), [
    ledger({ flight: own }),
    { kind: "go", flight: own },
  ]);
});

t.test("a waiter joins the line once, by age", async (t) => {
  const before = ledger({ lastAt: 0, waiters: [waiter("a", 1), waiter("c", 3)] });
  const [joined, turn] = takeTurn(before, waiter("b", 2), 5, rules);
  t.strictSame(
    [ids(joined), turn],
    ["abc", { kind: "wait", checkAt: 3000, ready: { at: 3000, rule: "gap" } }],
  );
  t.equal(takeTurn(joined, waiter("b", 2), 6, rules)[0], joined);
  t.equal(ids(leaveLine(joined, "a")), "bc");
});

t.test("a newcomer clears out those a second overdue, unless a flight held them up", async (t) => {
  const line = ([now, more]) =>
    ids(
      takeTurn(
        ledger({ waiters: [waiter("a", 0)], batches: [{ id: "x", lastAt: 0 }], ...more }),
        waiter("b", now, { batch: "x" }),
        now,
        rules,
      )[0],
    );
  table(t, line, [
    [[999], "ab"],
    [[1000], "b"],
    [[1000, { flight }], "ab"],
  ]);
});

t.test("behind a flight, a waiter looks again within the gap, a second and the flight's lease", async (t) => {
  table(
    t,
    ([gap, now]) => takeTurn(ledger({ flight }), waiter("a", now), now, { ...rules, gap })[1].checkAt,
    [
      [[0, 10], 15],
      [[200, 10], 210],
      [[3000, 10], 1010],
      [[3000, 900], 1500],
    ],
  );
});

t.test("each of the first four ahead gets 250 ms from when the last of them was ready", async (t) => {
  const turn = ([sinces, now, gap = 3000]) => {
    const me = waiter("me", 100);
    const { kind, checkAt } = takeTurn(
      ledger({ waiters: [...sinces.map((since, i) => waiter(i, since)), me] }),
      me,
      now,
      { ...rules, gap },
    )[1];
    return checkAt ?? kind;
  };
  table(t, turn, [
    [[[0, 50], 100], 550],
    [[[0, 50], 550], "go"],
    [[[0, 0, 0, 0, 0], 100], 1000],
    [[[100], 100], 350],
    [[[0], 100, 20], 120],
  ]);
});

t.test("an older waiter that a rule still holds is passed, and keeps its place", async (t) => {
  const waiters = [waiter("a", 0, { content: true }), waiter("b", 1), waiter("c", 2)];
  const [after, { kind }] = takeTurn(ledger({ content: [0, 0, 0, 0], waiters }), waiters[1], 5, rules);
  t.strictSame([kind, ids(after)], ["go", "ac"]);
});

t.test("four creates leave a gap apart, a fifth waits out the burst, and a batch is spread", async (t) => {
  const creates = (batch) => Array(5).fill({ content: true, batch });
  t.strictSame(times(timetable(EMPTY_LEDGER, creates(), 0, rules)), [0, 3000, 6000, 9000, 120_000]);
  t.strictSame(
    times(timetable(announce(EMPTY_LEDGER, "b", 5, 0, rules), creates("b"), 0, rules)),
    [0, 30_000, 60_000, 90_000, 120_000],
  );
  t.strictSame(times(timetable(ledger({ flight }), [{ content: false }], 10, rules)), [3010]);
});

t.test("a forecast counts those ahead that may leave first, and nobody else", async (t) => {
  const me = waiter("me", 5);
  table(t, (waiters) => stored(forecast(ledger({ content: [0, 0, 0, 0], waiters }), me, 10, rules)).at, [
    [[me, waiter("later", 6)], 10],
    [[waiter("a", 1), waiter("b", 5), me], 6010],
    [[waiter("held", 1, { content: true }), me], 10],
  ]);
});

t.test("there is room for some writes once enough of the hour's have aged out", async (t) => {
  const full = ledger({ sent: [10, 20, 30] });
  table(t, ([writes, now]) => roomAt(full, writes, now, { ...rules, hourly: 4 }), [
    [[1, 50], 50],
    [[2, 50], 3_600_010],
    [[3, 50], 3_600_020],
    [[9, 50], 3_600_030],
    [[2, 4_000_000], 4_000_000],
  ]);
});

import t from "tap";
import {
  announce,
  asOf,
  DEFAULT_PACE,
  EMPTY_LEDGER,
  endFlight,
  stamp,
  stopAll,
} from "../../../lib/core/pace/ledger.ts";
import { readyAt, roomAt, takeTurn } from "../../../lib/core/pace/turns.ts";
import { matches } from "../../support/match.js";

const rules = DEFAULT_PACE;
const waiter = (id, since, content = false) => ({ id, since, content });

t.test("a stop with no named time is a minute, doubling on each repeat until a write succeeds", async (t) => {
  const first = stopAll(EMPTY_LEDGER, undefined, 0);
  t.same(first.stop, { until: 60_000, strikes: 1 });
  t.same(stopAll(first, undefined, 10).stop, first.stop, "a reply to a request already out is no repeat");
  const second = stopAll(first, undefined, 60_000);
  t.equal(second.stop.until, 180_000);
  t.equal(stopAll(second, 5000, 60_001).stop.until, 180_000, "a stop is never shortened");
  const [flying, { flight }] = takeTurn(second, waiter("a", 0), 180_000, rules);
  t.equal(endFlight(flying, flight, "done", 180_001, rules).stop, undefined);
  t.same(endFlight(flying, flight, "failed", 180_001, rules).stop, second.stop);
});

t.test("the oldest eligible waiter goes first, and a dead one is passed", async (t) => {
  let ledger = stamp(EMPTY_LEDGER, { content: false }, 0, rules);
  [ledger] = takeTurn(ledger, waiter("old", 1), 1, rules);
  [ledger] = takeTurn(ledger, waiter("new", 2), 2, rules);
  matches(t, takeTurn(ledger, waiter("new", 2), 3000, rules)[1], { kind: "wait", checkAt: 3250 });
  matches(t, takeTurn(ledger, waiter("old", 1), 3000, rules), [{ waiters: [{ id: "new" }] }, { kind: "go" }]);
  t.has(takeTurn(ledger, waiter("new", 2), 3250, rules), [{ waiters: { length: 0 } }, { kind: "go" }]);
});

t.test("a silent flight ends by itself and counts once, even if it lands late", async (t) => {
  const [flying, { flight }] = takeTurn(EMPTY_LEDGER, waiter("a", 0, true), 0, rules);
  matches(t, takeTurn(flying, waiter("b", 1), 1, rules)[1], { kind: "wait" });
  const lapsed = asOf(flying, 2000, rules);
  t.has(lapsed, { flight: undefined, sent: [1500], content: [1500] });
  t.same(endFlight(lapsed, flight, "done", 9000, rules).content, [9000]);
  t.same(endFlight(flying, flight, "unused", 5, rules).sent, []);
});

t.test("an announcement expires, and a clock set back causes no long wait", async (t) => {
  const announced = announce(EMPTY_LEDGER, "b", 3, 0, rules);
  t.same(
    [959_999, 960_000].map((now) => asOf(announced, now, rules).batches.length),
    [1, 0],
  );
  const future = stamp(EMPTY_LEDGER, { content: true }, 9e12, rules);
  t.same(readyAt(asOf(future, 100, rules), { content: false }, 100, rules), { at: 3100, rule: "gap" });
});

t.test("the hour has room for several writes once enough old ones have left it", async (t) => {
  const room = (writes) =>
    roomAt({ ...EMPTY_LEDGER, sent: [10, 20, 30] }, writes, 100, { ...rules, hourly: 4 });
  t.same([1, 2, 3, 4, 99].map(room), [100, 3_600_010, 3_600_020, 3_600_030, 3_600_030]);
});

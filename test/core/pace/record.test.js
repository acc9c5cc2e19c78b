import t from "tap";
import {
  announce,
  asOf,
  countWrite,
  EMPTY_LEDGER,
  endFlight,
  extendFlight,
  mergeLedgers,
  DEFAULT_PACE as rules,
  stamp,
  stopAll,
} from "../../../lib/core/pace/ledger.ts";
import { stored, table } from "../examples.js";

const HOUR = 3_600_000;
const ledger = (more) => ({ ...EMPTY_LEDGER, ...more });
const flight = { id: "a", content: true, batch: "b", leftAt: 100, expiresAt: 1600 };
const batch = (more) => ({ id: "b", remaining: 2, expiresAt: 960_000, ...more });

t.test("a write is stamped in order, and a lease write counts only toward the hour", async (t) => {
  const before = ledger({ sent: [1, 9], content: [9], lastAt: 9 });
  t.strictSame(
    stamp(before, { content: true }, 5, rules),
    ledger({ sent: [1, 5, 9], content: [5, 9], lastAt: 9 }),
  );
  t.strictSame(
    stamp(before, { content: false }, 10, rules),
    ledger({ sent: [1, 9, 10], content: [9], lastAt: 10 }),
  );
  t.strictSame(countWrite(before, 10), { ...before, sent: [1, 9, 10] });
  t.strictSame(EMPTY_LEDGER, { sent: [], content: [], waiters: [], batches: [] });
});

t.test("a batch advances with its own writes, and ends with its last", async (t) => {
  const other = batch({ id: "c" });
  const once = stamp(ledger({ batches: [batch(), other] }), flight, 5, rules);
  t.strictSame(once.batches, [batch({ remaining: 1, lastAt: 5, expiresAt: 960_005 }), other]);
  t.strictSame(stamp(once, flight, 6, rules).batches, [other]);
  t.strictSame(announce(once, "b", 7, 10, rules).batches, [
    other,
    batch({ remaining: 7, lastAt: 5, expiresAt: 960_010 }),
  ]);
  t.equal(announce(once, "new", 7, 10, rules).batches[2].lastAt, undefined);
});

t.test("writes are forgotten after an hour, or after a longer burst window", async (t) => {
  const before = ledger({ sent: [0, 1], content: [0, 1] });
  t.strictSame(stored(asOf(before, HOUR, rules)), ledger({ sent: [1], content: [1] }));
  t.strictSame(stored(asOf(before, 4 * HOUR, { ...rules, batchGap: HOUR })), ledger({ content: [1] }));
  t.equal(asOf(before, 5, rules).lastAt, undefined);
  t.strictSame(asOf(ledger({ sent: [900] }), 5, rules).sent, [5], "a stamp from the future is now's");
});

t.test("a stop's strikes are remembered for an hour, and it never doubles past one", async (t) => {
  const stop = { until: 10, strikes: 9 };
  table(t, (now) => asOf(ledger({ stop }), now, rules).stop, [
    [HOUR + 9, stop],
    [HOUR + 10, undefined],
  ]);
  t.strictSame(stopAll(ledger({ stop }), undefined, 10).stop, { until: HOUR + 10, strikes: 10 });
  t.strictSame(stopAll(EMPTY_LEDGER, 7, 10).stop, { until: 17, strikes: 1 });
});

t.test("a flight holds the line from its leaving to its expiry, which only its sender extends", async (t) => {
  const flying = ledger({ flight });
  table(t, (now) => asOf(flying, now, rules).flight, [
    [99, undefined],
    [100, flight],
    [1599, flight],
    [1600, undefined],
  ]);
  t.strictSame(extendFlight(flying, "a", 1000), ledger({ flight: { ...flight, expiresAt: 2500 } }));
  t.equal(extendFlight(flying, "b", 1000), flying);
  t.equal(extendFlight(EMPTY_LEDGER, "a", 1000), EMPTY_LEDGER);
});

t.test(
  "a failed write counts, but not toward its batch, and only a success after a stop ends it",
  async (t) => {
    const stop = { until: 200, strikes: 1 };
    const landed = ([outcome, now]) => {
      const after = endFlight(ledger({ flight, stop, batches: [batch()] }), flight, outcome, now, rules);
      return [after.sent, after.batches[0].remaining, "stop" in stored(after), "flight" in stored(after)];
    };
    table(t, landed, [
      [
        ["done", 200],
        [[200], 1, false, false],
      ],
      [
        ["done", 199],
        [[199], 1, true, false],
      ],
      [
        ["failed", 200],
        [[200], 2, true, false],
      ],
      [
        ["unused", 200],
        [[], 2, true, false],
      ],
    ]);
  },
);

t.test("a late landing moves its own stamp up, and nobody else's", async (t) => {
  const other = { ...flight, id: "z" };
  const late = (times, own = flight, outcome = "done") =>
    endFlight(
      ledger({ flight: other, sent: times, content: times, batches: [batch()] }),
      own,
      outcome,
      900,
      rules,
    );
  const moved = late([99, 100, 101]);
  t.strictSame(
    [moved.sent, moved.content, moved.flight, moved.batches[0].remaining],
    [[99, 101, 900], [99, 101, 900], other, 2],
  );
  t.strictSame(late([99]).sent, [99, 900]);
  t.strictSame(late([100], { ...flight, content: false }).content, [100]);
  t.strictSame(late([100], flight, "unused").sent, [100]);
});

t.test("merged ledgers hold each write once, and the later gap and stop", async (t) => {
  const a = ledger({ sent: [2, 10], content: [10], lastAt: 10, stop: { until: 5, strikes: 1 } });
  const b = ledger({ sent: [2, 3], content: [3], lastAt: 3, stop: { until: 6, strikes: 2 } });
  const both = ledger({ sent: [2, 3, 10], content: [3, 10], lastAt: 10, stop: b.stop });
  t.strictSame([mergeLedgers(a, b), mergeLedgers(b, a)], [both, both]);
  t.strictSame([mergeLedgers(a, EMPTY_LEDGER), mergeLedgers(EMPTY_LEDGER, a)], [a, a]);
  t.equal(mergeLedgers(a, ledger({ stop: { until: 5, strikes: 2 } })).stop, a.stop);
});

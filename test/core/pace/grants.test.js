import fc from "fast-check";
import t from "tap";
import {
  closeGrants,
  closeOverbooked,
  draw,
  endDraw,
  news,
  reserve,
  topUp,
  usableGrant,
} from "../../../lib/core/pace/draws.ts";
import {
  changePaces,
  grantAt,
  grantFrom,
  paceOf,
  spareWrites,
  stopToTell,
  withChange,
  withFleet,
  withStop,
} from "../../../lib/core/pace/grants.ts";
import { asOf, EMPTY_LEDGER, holdBack, DEFAULT_PACE as RULES } from "../../../lib/core/pace/ledger.ts";
import { readyAt } from "../../../lib/core/pace/turns.ts";
import { violations } from "../../support/pace-rules.js";

const HOUR = 3_600_000;
const host = (id, more) => ({ id, sent: [], content: [], grants: [], ...more });
const fleet = (...hosts) => ({ login: "me", hosts });
const view = (at, ledger = EMPTY_LEDGER) => ({ host: "a", ledger, at, skew: 0 });
const change = (more) => ({ login: "me", host: "a", memoryMs: HOUR, ...more });
const plain = grantFrom(0, "p", false, 3);
const content = grantFrom(0, "c", true, 1);
const granted = fleet(host("a", { grants: [plain, content] }));

t.test("a grant lasts for its writes to leave and arrive", async (t) => {
  t.strictSame(plain, { id: "p", content: false, writes: 3, from: 0, until: 90_000 });
  t.equal(content.until, 25_000);
});

t.test("a new grant waits for each rule, and for other hosts' clocks", async (t) => {
  const four = { sent: [1, 2, 3, 4], content: [1, 2, 3, 4] };
  const at = (pace, isContent, rules) => grantAt(pace, "a", isContent, 5, { ...RULES, ...rules });
  t.strictSame(at(fleet(host("a", four)), true), { at: 120_001, rule: "burst" });
  t.strictSame(at(fleet(host("b", four)), true), { at: 122_001, rule: "burst" });
  t.strictSame(at(fleet(host("a", four)), false), { at: 5, rule: "gap" });
  t.strictSame(at(fleet(host("a", four)), false, { hourly: 3 }), { at: HOUR + 2, rule: "hour" });
  t.strictSame(at(granted, true, { batchThreshold: 2 }), { at: 55_000, rule: "burst" });
  const sixty = fleet(host("a", { grants: [{ ...plain, writes: 60 }] }));
  t.strictSame(at(sixty, false), { at: 150_000, rule: "gap" });
  t.equal(at(sixty, false, { gap: 500 }).at, 5);
  t.same(
    [149_999, 150_000].map((now) => spareWrites(sixty, "a", now, RULES)),
    [0, 60],
  );
  t.same(
    [70, 50].map((hourly) => spareWrites(sixty, "a", 150_000, { ...RULES, hourly })),
    [10, 0],
  );
});

t.test("a grant for content is given up if a write reported late would make it a burst", async (t) => {
  const later = grantFrom(6, "l", true, 1);
  function givenUp(times) {
    const others = host("b", { content: times, grants: [later] });
    const pace = fleet(host("a", { grants: [plain, grantFrom(5, "c", true, 1), later] }), others);
    const { draws = [] } = closeOverbooked(pace, view(5), RULES);
    return draws.map(({ grant, closed }) => [grant, closed]);
  }
  t.same(givenUp([1, 2, 3]), []);
  t.same(givenUp([-119_995, 1, 2, 3]), []);
  t.same(givenUp([-119_994, 1, 2, 3]), [["c", true]]);
});

t.test("a report replaces its grant, once, and the old is forgotten", async (t) => {
  const reports = [
    { grant: "p", times: [7] },
    { grant: "c", times: [9] },
  ];
  const reported = withChange(granted, change({ reports }), 10);
  t.strictSame(reported, fleet(host("a", { sent: [7, 9], content: [9] })));
  t.strictSame(withChange(reported, change({ reports }), 10), reported);
  t.same(withChange(reported, change(), HOUR + 2007).hosts[0].sent, [9]);
  t.same(withChange(granted, change({ host: "b" }), HOUR + 27_000).hosts, [host("a", { grants: [plain] })]);
  const other = { ...granted, login: "you" };
  t.strictSame(changePaces([reported, other], change(), 2 * HOUR), [other]);
  const stop = { until: 5, strikes: 1 };
  t.strictSame(changePaces(undefined, change({ stop }), 0), [{ ...fleet(), stop }]);
  t.strictSame(changePaces([{ ...fleet(), stop }], change(), 2 * HOUR), []);
  t.strictSame([paceOf([reported, other], "you"), paceOf(undefined, "me")], [other, fleet()]);
});

t.test("a host draws on a grant until it is spent or too late", async (t) => {
  const [drawn, ok] = draw(EMPTY_LEDGER, content, 15_000, RULES);
  t.same(
    [ok, draw(drawn, content, 15_000, RULES)[1], draw(EMPTY_LEDGER, content, 15_001, RULES)[1]],
    [true, false, false],
  );
  t.same(
    [
      usableGrant(granted, view(1), true),
      usableGrant(granted, view(1, drawn), true),
      usableGrant(granted, view(1, drawn), false),
    ],
    [content, undefined, plain],
  );
  const reports = (at, ledger) => news(granted, view(at, ledger), at, RULES).reports;
  t.same(reports(1, drawn), [{ grant: "c", times: [25_000] }]);
  t.same(reports(9, endDraw(drawn, content, true, 8, RULES)), [{ grant: "c", times: [8] }]);
  t.same(reports(24_999, endDraw(drawn, content, false, 8, RULES)), []);
  t.same(reports(25_000), [{ grant: "c", times: [] }]);
});

t.test("closing gives up what has begun, but for content that can still leave", async (t) => {
  const [closed, givenUp] = closeGrants(granted, view(0), RULES);
  t.same([givenUp, draw(closed, plain, 0, RULES)[1], draw(closed, content, 0, RULES)[1]], [3, false, true]);
  t.same(news(granted, view(0, closed), 0, RULES).reports, [{ grant: "p", times: [] }]);
  t.strictSame(closeGrants(granted, view(-1), RULES), [EMPTY_LEDGER, 0]);
  t.equal(closeGrants(granted, view(15_001), RULES)[0].draws.length, 2);
});

t.test("a top-up takes what it needs, and a reservation at most half of what is spare", async (t) => {
  const sizes = (made) => made?.grants.map(({ writes }) => writes);
  const toppedUp = (wanted, hourly) =>
    sizes(topUp(fleet(), view(0), { id: "x", wanted }, 0, { ...RULES, hourly }));
  t.same([toppedUp(0, 9), toppedUp(2, 9), toppedUp(20, 9), toppedUp(99, 400)], [undefined, [2], [9], [27]]);
  t.equal(topUp(granted, view(25_000), { id: "x", wanted: 0 }, 25_000, RULES).reports.length, 1);
  const busy = view(60_000, { ...EMPTY_LEDGER, sent: [0, 1, 2] });
  const reserved = (need) =>
    sizes(reserve(fleet(), busy, { id: "x", ...need }, 60_000, { ...RULES, hourly: 9 }).change);
  t.same(reserved({ content: true, following: 0 }), [1]);
  t.same(reserved({ content: false, following: 0 }), [1, 2]);
  t.same(reserved({ content: true, following: 9 }), [1, 4]);
});

t.test("a stop passes between ledger and board, and does not echo", async (t) => {
  const stop = { until: 61_000, strikes: 2 };
  const own = { ...EMPTY_LEDGER, stop: { until: 60_000, strikes: 2 } };
  t.strictSame(stopToTell(own, fleet(), 1000, 1000), stop);
  t.equal(stopToTell(own, fleet(), 61_000, 1000), undefined);
  t.equal(withStop(own, stop, 0, 1000), own);
  const told = withStop(EMPTY_LEDGER, stop, 0, 1000);
  t.strictSame(told.stop, { until: 62_000, strikes: 2 });
  t.equal(stopToTell(told, { ...fleet(), stop }, 0, 2000), undefined);
  t.equal(withStop(EMPTY_LEDGER, stop, 60_000, 1000), EMPTY_LEDGER);
});

t.test("a forecast adds the other hosts to the ledger, on its clock", async (t) => {
  const pace = fleet(host("a", { sent: [1] }), host("b", { sent: [-HOUR, 5], grants: [content] }));
  const ledger = { ...EMPTY_LEDGER, host: "a", sent: [2000] };
  t.strictSame(withFleet(ledger, pace, 2000, 1000, RULES), {
    ...ledger,
    sent: [1005, 2000, 26_000],
    content: [26_000],
  });
});

t.test("a hold keeps writes of its kind in line, unless the clock is set back", async (t) => {
  const hold = { content: true, at: 50, rule: "burst", since: 10 };
  const ledger = holdBack(holdBack(EMPTY_LEDGER, { ...hold, at: 99 }), hold);
  t.strictSame(readyAt(ledger, { content: true }, 10, RULES), { at: 50, rule: "burst" });
  t.equal(readyAt(ledger, { content: false }, 10, RULES).at, 10);
  t.same([asOf(ledger, 10, RULES).holds, asOf(ledger, 9, RULES).holds], [[hold], []]);
});

t.test("wherever in their grants writes fall, no rule is broken", async (t) => {
  const ask = fc.record({
    after: fc.nat(60_000),
    host: fc.constantFrom("a", "b", "c"),
    content: fc.boolean(),
    following: fc.nat(5),
    part: fc.constantFrom(0, 0.5, 1),
  });
  const rules = { ...RULES, gap: 0, hourly: 20 };
  const holds = fc.property(fc.array(ask, { maxLength: 40, size: "max" }), (asks) => {
    let pace = fleet();
    let now = 0;
    const writes = asks.flatMap(({ after, host, part, ...need }, i) => {
      now += after;
      // Seen from before any grant, the host has nothing to report.
      const { change } = reserve(pace, { ...view(-1), host }, { id: String(i), ...need }, now, rules);
      pace = withChange(pace, change, now);
      return change.grants.flatMap(({ from, until, writes, content }) =>
        Array(writes).fill({ at: from + part * (until - from), content }),
      );
    });
    return (
      violations(
        writes.sort((a, b) => a.at - b.at),
        rules,
      ).length === 0
    );
  });
  t.doesNotThrow(() => fc.assert(holds, { seed: 1, numRuns: 200 }));
});

t.test("a host uses its own grants, the earliest first", async (t) => {
  const later = grantFrom(9, "l", false, 1);
  const pace = fleet(
    host("b", { grants: [grantFrom(-9, "b", false, 1)] }),
    host("a", { grants: [later, plain] }),
  );
  t.equal(usableGrant(pace, view(1), false), plain);
  const { change } = reserve(fleet(), view(0), { id: "x", content: true, following: 1 }, 0, RULES);
  t.strictSame(change.grants, [grantFrom(0, "x", true, 1), grantFrom(0, "x+", false, 1)]);
});

t.test(
  "each draw on a grant is remembered, for twice as long as the board remembers the grant",
  async (t) => {
    const [once] = draw(EMPTY_LEDGER, plain, 1, RULES);
    const [twice] = draw(endDraw(once, plain, true, 2, RULES), plain, 3, RULES);
    t.strictSame(endDraw(twice, plain, true, 4, RULES).draws[0].times, [2, 4]);
    const kept = (now) => draw(once, grantFrom(now, "new", false, 1), now, RULES)[0].draws.length;
    t.strictSame([kept(plain.until + 2 * HOUR - 1), kept(plain.until + 2 * HOUR)], [2, 1]);
  },
);

t.test("one other host is enough to doubt the clocks, and old content is forgotten", async (t) => {
  const pace = fleet(host("a", { sent: [1, 2, 3, 4], content: [1, 2, 3, 4] }), host("b", { sent: [5] }));
  t.equal(grantAt(pace, "a", true, 5, RULES).at, 122_001);
  t.strictSame(withChange(pace, change(), HOUR + 2003).hosts.at(-1).content, [4]);
});

t.test("a host's own times are moved to the store's clock", async (t) => {
  const ledger = { ...EMPTY_LEDGER, sent: [0], stop: { until: 5000, strikes: 1 } };
  const need = { id: "x", content: false, following: 0 };
  const { change } = reserve(fleet(), { ...view(HOUR, ledger), skew: HOUR }, need, HOUR, RULES);
  t.strictSame([change.grants.length, change.stop], [2, { until: HOUR + 5000, strikes: 1 }]);
});

t.test("a hold leaves that of the other kind, and never shortens a wait", async (t) => {
  const holds = [true, false].map((content) => ({ content, at: 50, rule: "hour", since: 0 }));
  const ledger = holds.reduce(holdBack, { ...EMPTY_LEDGER, lastAt: 0 });
  t.strictSame(ledger.holds, holds);
  t.strictSame(readyAt(ledger, { content: true }, 10, RULES), { at: 3000, rule: "gap" });
});

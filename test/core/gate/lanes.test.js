import t from "tap";
import {
  chooseLane,
  HARD_GATES,
  INTERNAL_LANES,
  labelOfLane,
  signalsOf,
  supplyGapOf,
} from "../../../lib/core/gate/lanes.ts";
import { refusalsOf } from "../../../lib/core/tickets/reasons.ts";
import { policy, subject, table } from "../examples.js";

const rules = {
  scores: { "cross-repo-contrib": 9, content: 5, infra: 1 },
  internal: INTERNAL_LANES,
  gates: HARD_GATES,
  signals: {},
};
const choose = (queue, { mode = "enforce", publish = null, recovery, ...more } = {}) =>
  chooseLane({ ...rules, ...more }, mode, { "pr-queue": queue, "publish-queue": publish }, recovery);
const BY_QUEUE = ["cross-repo-scout", "cross-repo-contrib", "github-triage", "review-debt-relief"].map(
  (lane) => ({ lane, gate: "pr-queue" }),
);
const closed = (...args) => choose(...args).temporarilyUnavailable;

t.test("a red queue closes the outward Lanes from exactly 8, and a green one none", async (t) => {
  t.same([choose(7).lane, closed(7)], ["cross-repo-contrib", []]);
  t.same([choose(8).lane, closed(8), closed(30)], ["content", BY_QUEUE, BY_QUEUE]);
});

t.test("both gates feed one field, and internal Lanes pass", async (t) => {
  t.same(closed(8, { publish: 9 }), BY_QUEUE);
  t.same(closed(8, { publish: 10 }), [...BY_QUEUE, { lane: "content", gate: "content-volume" }]);
  t.same(choose(8, { publish: 10 }).available, ["infra", "cleanup", "code-quality"]);
  t.same(closed(8, { gates: { all: { signal: "pr-queue", threshold: 0, closes: ["cleanup"] } } }), []);
  t.equal(choose(8, { publish: 10, internal: [], scores: {} }).lane, null);
});

t.test(
  "observe says what it would close, off says nothing, and an unknown queue closes nothing",
  async (t) => {
    const outcome = (...args) => [choose(...args).lane, closed(...args), choose(...args).wouldClose];
    t.same(outcome(9, { mode: "observe" }), ["cross-repo-contrib", [], BY_QUEUE]);
    t.same(outcome(9, { mode: "off" }), ["cross-repo-contrib", [], []]);
    t.same(outcome(null), ["cross-repo-contrib", [], []]);
    t.same(closed(null, { gates: { zero: { signal: "pr-queue", threshold: 0, closes: ["content"] } } }), []);
  },
);

t.test("recovery puts the backlog first, or picks nothing and says why", async (t) => {
  const recover = (frontier, priority) =>
    choose(0, { recovery: { gap: supplyGapOf({ frontier, skipped: [{ reason: "blocked" }] }, priority) } });
  t.equal(recover([{ priority: "p0" }], ["p0"]).lane, "backlog");
  t.equal(recover([{}], []).lane, "backlog");
  t.has(recover([{}], ["p0"]), {
    lane: null,
    signals: { recovery_supply_gap: { priority: ["p0"], tickets: 1, skipped: { blocked: 1 } } },
  });
  t.has(recover([], []), { lane: null, signals: { recovery_supply_gap: { tickets: 0 } } });
});

t.test("each signal is named once, whether a gate or a label brings it", async (t) => {
  const signals = { "publish-queue": { label: "draft" }, bugs: { label: "bug" } };
  t.strictSame(signalsOf({ ...rules, signals }), ["pr-queue", "publish-queue", "bugs"]);
});

t.test("an internal Lane demands a label, by default its name", async (t) => {
  const own = { internal: ["cleanup", "infra", "constructor"], labels: { infra: "ops", content: "blog" } };
  table(t, (lane) => labelOfLane(own, lane), [
    ["cleanup", "cleanup"],
    ["infra", "ops"],
    ["constructor", "constructor"],
    ["content", undefined],
  ]);
});

t.test("a Ticket without its Lane's label is for another Lane", async (t) => {
  const fix = 'Take it without this Lane, or: gh issue edit 12 --add-label "ops"';
  const why = ([laneLabel, ...more]) =>
    refusalsOf(subject({ labels: ["ready-for-agent", ...more] }), { ...policy, laneLabel }, 0);
  table(t, why, [
    [[], []],
    [["ops", "OPS"], []],
    [["ops", "bug"], [{ reason: "other-lane", detail: "not labelled ops", fix }]],
  ]);
});

import t from "tap";
import { fingerprints } from "../../../lib/core/claims/grades.ts";
import {
  changeIssue,
  choices,
  comment,
  decide,
  ends,
  entry,
  intent,
  lease,
  moves,
  subject,
  table,
} from "../examples.js";

const NEW = { labels: ["ready-for-agent"], assignees: [] };
const SHOW = {
  type: "change-issue",
  change: { addLabel: "in-progress", assign: true, removeLabel: "ready-for-agent" },
};
const wish = (more) => ({ type: "claim", before: entry(), slot: true, ...more });
const claiming = { own: intent("claiming", { assigned: false }), wish: wish() };
const tried = (result, more) => [{ effect: SHOW, phase: "claiming", result, ...more }];
const criteria = fingerprints([{ text: "adds up" }]);
const shown = (own, forgetPull = false) => ({
  moves: [{ type: "shown", lease: { assigned: true, criteria, branch: "fleetgate/12", ...own }, forgetPull }],
});
const FREED = { moves: moves("free") };

t.test("a new Claim is written to its issue once, and then it is shown", async (t) => {
  choices(t, claiming, [
    [{ seen: NEW }, { moves: [], effect: SHOW }],
    [
      { seen: NEW, sent: tried("unanswered") },
      { moves: [], effect: SHOW },
    ],
    [{ sent: tried("unanswered") }, shown()],
    [{ sent: tried("done", { labelId: "L2" }), own: { labelId: "L1" } }, shown({ labelId: "L2" })],
    [{ sent: tried("done"), seen: { assignees: [] } }, shown({ assigned: false })],
    [{ wish: wish({ before: entry({ lease: lease() }) }), own: { labelId: "L1" } }, shown({ labelId: "L1" })],
    [
      { seen: NEW, wish: wish({ slot: false }), own: { slot: false } },
      { moves: [], effect: SHOW },
    ],
  ]);
});

t.test(
  "a Claim takes its branch, and forgets a pull request from before the issue was reopened",
  async (t) => {
    choices(t, { ...claiming, sent: tried("done"), seen: { reopened: true } }, [
      [{}, shown({}, true)],
      [{ branch: { branch: "new" } }, shown({ branch: "new" }, true)],
      [{ branch: { branch: "topic", pull: 40 } }, shown({ branch: "topic" })],
    ]);
  },
);

t.test("a lease keeps the first 500 criteria", async (t) => {
  const body = Array.from({ length: 501 }, (_, i) => `- [ ] item ${i}`).join("\n");
  t.equal(decide({ ...claiming, sent: tried("done"), seen: { body } }).entry.lease.criteria.length, 500);
});

t.test("a Claim that cannot go on is freed if it touched nothing, and otherwise released", async (t) => {
  const abandon = wish({ abandon: true });
  const released = (assigned) => ends.released({ type: "release", pull: 7, assigned });
  choices(t, { ...claiming, history: { pull: 7 } }, [
    [{ wish: abandon }, FREED],
    [{ wish: abandon, sent: tried("refused") }, FREED],
    [{ own: { slot: false } }, FREED],
    [{ wish: abandon, sent: [...tried("refused"), ...tried("unanswered")] }, released(true)],
    [{ wish: { ...abandon, before: entry({ lease: lease() }) } }, released(false)],
    [{ wish: undefined }, released(false)],
    [{ wish: { type: "hold" } }, released(false)],
  ]);
});

t.test("a Ticket that no longer passes is given back, with the reason", async (t) => {
  function refused(more) {
    const { refusal, moves } = decide({ ...claiming, ...more });
    return [refusal.reason, ...moves.map(({ type }) => type)];
  }
  table(t, refused, [
    [{}, ["claimed", "free"]],
    [{ seen: null }, ["no-issue", "free"]],
    [{ seen: null, sent: tried("done") }, ["no-issue", "release", "free"]],
    [{ seen: NEW, wish: wish({ label: "ops" }) }, ["other-lane", "free"]],
    [{ seen: { open: false }, sent: tried("done") }, ["closed", "release"]],
  ]);
});

t.test("an intent with under a quarter of its time left is renewed before it writes", async (t) => {
  choices(t, { own: intent("releasing") }, [
    [{ now: 72_500 }, ends.released()],
    [{ now: 72_501 }, ends.released("renew")],
    [
      { now: 72_501, seen: NEW },
      { ...FREED, outcome: "released" },
    ],
  ]);
});

t.test("an ending frees its lease last, and heeds only what was sent for its own phase", async (t) => {
  const sent = (result, phase = "releasing") => [{ effect: ends.released().effect, phase, result }];
  choices(t, { own: intent("releasing") }, [
    [{ sent: sent("done") }, { ...FREED, outcome: "released" }],
    [{ sent: sent("unanswered") }, ends.released()],
    [{ sent: sent("done", "claiming") }, ends.released()],
    [{ history: { grades: { [criteria[0]]: "met" } } }, ends.released()],
  ]);
});

t.test("a Hand-off comments first, and goes on even if the comment is refused", async (t) => {
  const commenting = ends.handedOff("Unclear.");
  const effect = changeIssue({ removeLabel: "in-progress", unassign: "fleet", addLabel: "ready-for-human" });
  const sent = (...results) =>
    results.map((result) => ({ effect: commenting.effect, phase: "handing-off", result }));
  choices(t, { own: intent("handing-off", { reason: "Unclear." }) }, [
    [{}, commenting],
    [{ own: { reason: undefined } }, ends.handedOff("")],
    [{ sent: sent("unanswered") }, commenting],
    [{ sent: sent("unanswered", "done") }, { ...commenting, effect }],
    [{ sent: sent("refused") }, { ...commenting, effect }],
  ]);
});

const comments = [comment("- [ ] b")];
const CLOSE = ends.merged().effect.change;
const TICKED = { body: "- [x] adds up" };
const met = fingerprints(subject({ comments }).reading.criteria).map((key) => [key, "met"]);
const merging = { own: intent("merging"), history: { grades: Object.fromEntries(met) } };
const writes = (change, more) => ({ ...ends.merged(), effect: changeIssue(change, more) });
const wrote = (more, overwrote) => ({
  effect: changeIssue({ text: TICKED }, more),
  phase: "merging",
  result: "done",
  overwrote,
});

t.test("a merge ticks each text, and the last tick leaves with the change of label", async (t) => {
  choices(t, merging, [
    [{}, writes({ ...CLOSE, text: TICKED })],
    [{ seen: { labels: [] } }, writes({ text: TICKED })],
    [{ seen: { comments } }, writes({ text: TICKED }, true)],
    [
      { seen: { ...TICKED, comments }, sent: [wrote(true)] },
      writes({ ...CLOSE, text: { comment: "c1", body: "- [x] b" } }),
    ],
    [{ sent: [wrote(false)] }, { ...FREED, outcome: "merged", canWaitMs: 300_000 }],
  ]);
});

t.test("a person's edit that a tick went over is put back, up to six times", async (t) => {
  const overwritten = (times) => [wrote(true), ...Array(times).fill(wrote(false, "theirs"))];
  choices(t, { ...merging, seen: TICKED }, [
    [{ sent: overwritten(1) }, writes({ text: { body: "theirs" } }, true)],
    [{ sent: overwritten(5) }, writes({ text: { body: "theirs" } }, true)],
    [{ sent: overwritten(6) }, writes(CLOSE)],
    [{ sent: overwritten(1), seen: {} }, writes({ ...CLOSE, text: TICKED })],
  ]);
});

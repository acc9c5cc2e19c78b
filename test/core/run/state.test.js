import t from "tap";
import {
  isToBlame,
  keyOf,
  NEW_RUN,
  nextAction,
  reduce,
  roomIn,
  unwanted,
} from "../../../lib/core/run/state.ts";
import { REPO, table } from "../examples.js";

const ticket = (number) => ({ repo: REPO, number });
const on = (type, number, more) => ({ type, ticket: ticket(number), ...more });
const failed = (number, last = false) => ({
  type: "failed",
  failure: { ...ticket(number), attempts: 0 },
  last,
});
const ended = (number, outcome) => on("ended", number, { report: outcome && { outcome, detail: "why" } });
const stop = (why) => ({ type: "stop", why });
const COUNT = { type: "count-failures" };
const READ = { type: "read-started" };

const after = (events) => events.reduce(reduce, NEW_RUN);
const stages = (events) =>
  [...after(events).active.values()].map(({ number, stage }) => `${number} ${stage}`);

t.test("a Run starts with nothing, and a Frontier to read", async (t) => {
  const none = { active: new Map(), reports: new Map(), passedOver: [], failures: [] };
  t.strictSame(NEW_RUN, { ...none, stale: true, needsSlots: false, taken: new Set(), rests: 0 });
  t.equal(after([{ type: "no-room" }]).needsSlots, true);
  t.equal(keyOf({ repo: "Acme/Shop", number: 12 }), "acme/shop#12");
});

t.test("the Frontier is stale once anything frees a Job", async (t) => {
  table(t, (events) => after([READ, ...events]).stale, [
    [[], false],
    [[on("taken", 1)], false],
    [[{ type: "changed" }], true],
    [[{ type: "changed" }, on("taken", 1)], true],
    [[on("landing", 1)], true],
    [[failed(1, true)], true],
    [[ended(1)], true],
  ]);
});

t.test("a last attempt is in doubt until a success or a count settles it", async (t) => {
  table(t, (events) => stages([on("taken", 1), on("landing", 2), failed(1, true), ...events]), [
    [[], ["1 in-doubt", "2 landing"]],
    [[failed(3)], ["1 in-doubt", "2 landing"]],
    [[{ type: "count-failures" }], ["1 working", "2 landing"]],
    [
      [failed(3), failed(4)],
      ["1 in-doubt", "2 landing"],
    ],
    [[on("landing", 3)], ["1 working", "2 landing", "3 landing"]],
    [[on("landing", 3, { adopted: true })], ["1 in-doubt", "2 landing", "3 landing"]],
    [
      [on("taken", 3), ended(3, "delivered")],
      ["1 working", "2 landing"],
    ],
    [
      [on("taken", 3), ended(3, "lost")],
      ["1 in-doubt", "2 landing"],
    ],
    [
      [on("taken", 3), ended(3)],
      ["1 in-doubt", "2 landing"],
    ],
    [[ended(2, "merged")], ["1 in-doubt"]],
    [[ended(2, "lost")], ["1 in-doubt"]],
    [[ended(2)], ["1 in-doubt"]],
  ]);
});

t.test(
  "failures on three Tickets with no success between are the Run's fault, for good once counted",
  async (t) => {
    function blame(events) {
      const state = after([failed(1), failed(2), ...events]);
      return [isToBlame(state), state.failures.length, state.stop ?? "going"];
    }
    table(t, blame, [
      [[failed(1)], [false, 3, "going"]],
      [[COUNT], [false, 2, "going"]],
      [[failed(3)], [true, 3, "going"]],
      [
        [failed(3), COUNT],
        [true, 3, "failures"],
      ],
      [
        [failed(3), on("landing", 9)],
        [false, 0, "going"],
      ],
      [
        [on("taken", 9), ended(9, "delivered"), failed(3)],
        [false, 1, "going"],
      ],
      [
        [failed(3), COUNT, on("landing", 9)],
        [true, 3, "failures"],
      ],
      [
        [stop("interrupted"), failed(3), COUNT, stop("error")],
        [true, 3, "interrupted"],
      ],
    ]);
  },
);

t.test("a Run does not take what it has, nor for ten minutes what it passed over", async (t) => {
  const events = [on("taken", 1), on("pass-over", 2, { now: 5 })];
  table(t, (now) => unwanted(after(events), now).map(({ number }) => number), [
    [600_004, [1, 2]],
    [600_005, [1]],
  ]);
  table(t, (now) => after([...events, on("pass-over", 3, { now })]).passedOver.map(({ number }) => number), [
    [600_004, [2, 3]],
    [600_005, [3]],
  ]);
});

t.test("a sweep's merge or Hand-off updates the report of a delivery, and no other", async (t) => {
  const reports = ([was, outcome]) => [...after([ended(1, was), on("swept", 1, { outcome })]).reports];
  const only = (report) => [["acme/shop#1", report]];
  table(t, reports, [
    [["delivered", "merged"], only({ outcome: "merged" })],
    [["delivered", "handed-off"], only({ outcome: "handed-off" })],
    [["delivered", "withdrawn"], only({ outcome: "delivered", detail: "why" })],
    [["failed", "merged"], only({ outcome: "failed", detail: "why" })],
    [[undefined, "merged"], []],
  ]);
});

const next = ([events, limits]) => nextAction(after(events), { jobs: 2, watch: false, ...limits });

t.test("a Run looks for Tickets only with a Job free and no reason to stop", async (t) => {
  const working = [on("taken", 1), on("taken", 2)];
  table(t, (jobs) => roomIn(after([...working, on("landing", 3)]), jobs), [
    [5, 3],
    [1, 0],
  ]);
  table(t, next, [
    [[[on("taken", 1), on("landing", 2)]], "take"],
    [[working], "wait"],
    [[[on("taken", 1), stop("error")]], "wait"],
    [[[on("taken", 1), on("landing", 2), READ]], "poll"],
    [[[on("landing", 1), failed(2, true), READ]], "poll"],
  ]);
});

t.test("an idle Run counts its failures, then ends unless it watches or a Ticket is due", async (t) => {
  table(t, next, [
    [[[failed(1, true), READ]], "count-failures"],
    [[[READ]], "end"],
    [[[READ], { watch: true }], "poll"],
    [[[stop("interrupted")], { watch: true }], "end"],
    [[[READ], { nextDueMs: 60_000 }], "poll"],
    [[[READ], { nextDueMs: 60_001 }], "end"],
  ]);
});

t.test("a Run that looks to blame takes nothing more, and counts once no agent is at work", async (t) => {
  const three = [failed(1), failed(2), failed(3)];
  table(t, next, [
    [[[...three, on("taken", 4)]], "wait"],
    [[three], "count-failures"],
    [[[on("landing", 4), ...three]], "count-failures"],
    [[[on("landing", 4), ...three, COUNT]], "wait"],
    [[[...three, COUNT]], "end"],
  ]);
});

t.test("a failure on a Ticket that was taken away is not held against the agent", async (t) => {
  const blamed = (outcome) => isToBlame(after([failed(1), failed(2), failed(3), ended(3, outcome)]));
  t.strictSame([blamed("failed"), blamed("lost")], [true, false]);
});

import t from "tap";
import { makeRoom } from "../../../lib/core/claims/intents.ts";
import { wouldCrowd } from "../../../lib/core/gate/crowding.ts";

const RULES = { mode: "enforce", cap: 4, caps: {} };
const entry = (number, more) => ({ repo: "a/a", number, pull: 9, handedOff: true, ...more });
const crowds = (entries, rules) =>
  wouldCrowd({ entries }, { repo: "a/a", number: 1 }, { ...RULES, ...rules });

t.test("Hand-offs may hold half of a cap", async (t) => {
  const handingOff = { handedOff: undefined, lease: { phase: "handing-off" } };
  t.strictSame([crowds([entry(2)]), crowds([entry(2), entry(3, handingOff)])], [false, true]);
  for (const other of [
    entry(1),
    entry(3, { pull: undefined }),
    entry(3, { handedOff: undefined }),
    entry(3, { repo: "b/b" }),
  ])
    t.notOk(crowds([entry(2), other]));
  t.ok(crowds([entry(2), entry(1, { repo: "b/b" })], { shared: { repos: ["a/a", "b/b"], cap: 5 } }));
  t.notOk(crowds([entry(2), entry(3)], { mode: "observe" }));
});

t.test("only an open pull request that the fleet has given up on makes room", async (t) => {
  const moves = (situation, own) =>
    makeRoom(
      { crowded: true, observed: { pull: { number: 9, state: "open" } }, ...situation },
      { attempts: 3, lease: {}, ...own },
      { attempts: 3, rounds: 5 },
    );
  for (const own of [{}, { attempts: 0, rounds: 5 }])
    t.strictSame(moves({}, own), [{ type: "make-room", pull: 9 }]);
  for (const own of [{ attempts: 2, rounds: 4 }, { lease: { fork: "me/a" } }])
    t.strictSame(moves({}, own), []);
  const spared = [
    { crowded: false },
    { wish: { type: "hand-off" } },
    { observed: {} },
    { observed: { pull: { state: "merged" } } },
  ];
  for (const situation of spared) t.strictSame(moves(situation), []);
});

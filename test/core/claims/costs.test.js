import t from "tap";
import { PHASES } from "../../../lib/core/claims/board.ts";
import { writesIntended, writesToFinish } from "../../../lib/core/claims/costs.ts";
import { boardOf, checked, entry, lease, table } from "../examples.js";

const leased = (own, touchedAt = 5) => entry({ lease: lease(own), touchedAt });
const costs = (...entries) => [
  writesIntended(boardOf(...entries), 5),
  writesToFinish(boardOf(...entries), "fleet", 0, 5),
];

t.test("each phase has writes that follow at once, and writes that it has left", async (t) => {
  t.strictSame(Object.fromEntries(PHASES.map((phase) => [phase, costs(leased({ phase, checked }))])), {
    claiming: [1, 4],
    held: [0, 3],
    delivered: [0, 2],
    landing: [2, 2],
    releasing: [1, 1],
    "handing-off": [1, 2],
    merging: [1, 1],
    withdrawing: [1, 1],
  });
});

t.test("only fresh moves are intended, and only a login's own live Claims are left to it", async (t) => {
  table(t, (entries) => costs(...entries), [
    [[entry({ touchedAt: 5 })], [0, 0]],
    [
      [leased({ phase: "merging" }, 4), leased({ phase: "landing" })],
      [2, 3],
    ],
    [
      [leased({ login: "bob" }), leased({ expiresAt: 5 }), leased({ phase: "delivered" })],
      [0, 0],
    ],
    [[leased({ phase: "claiming", managed: true, since: 5 })], [1, 4]],
    [[leased({ phase: "claiming", managed: true, since: 4 })], [0, 3]],
  ]);
  t.equal(writesToFinish(boardOf(leased()), "fleet", 2, 5), 11, "each further Ticket takes four");
});

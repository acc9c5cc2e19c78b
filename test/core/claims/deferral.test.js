import t from "tap";
import { slackOf } from "../../../lib/core/claims/deferral.ts";
import { checked, entry, lease, moves, table } from "../examples.js";

/** A Run's lease, due for renewal at 400,000, goes `from` one state `to` another. `null` is no lease. */
function slack({ from, to, now = 0, pull, ...decision }) {
  const leased = (own, more) =>
    entry({
      lease: own === null ? undefined : lease({ managed: true, expiresAt: 600_000, ...own }),
      ...more,
    });
  return slackOf(
    { entry: leased(from), now },
    { moves: moves("renew"), entry: leased(to, { pull }), ...decision },
  );
}

t.test("freeing a merged Ticket may wait five minutes, and no other ending may", async (t) => {
  table(t, (more) => slack({ to: null, outcome: "merged", ...more }), [
    [{}, 300_000],
    [{ from: { ttl: 1000 } }, 1000],
    [{ outcome: "released" }, undefined],
    [{ effect: {} }, undefined],
    [{ moves: [] }, undefined],
    [{ from: null }, undefined],
  ]);
});

t.test("showing a Run's Claim may wait for its renewal, if it came out as foreseen", async (t) => {
  table(t, (more) => slack({ from: { phase: "claiming" }, ...more }), [
    [{ now: 1000 }, 399_000],
    [{ now: 400_000 }, undefined],
    [{ from: { phase: "claiming", managed: false } }, undefined],
    [{ to: { branch: "topic" } }, undefined],
    [{ to: { criteria: ["a"] } }, undefined],
    [{ to: { phase: "delivered" } }, undefined],
    [{ pull: 40 }, undefined],
  ]);
});

t.test("a delivery may wait 15 seconds, or until its renewal if it is to be landed", async (t) => {
  table(t, (more) => slack({ to: { phase: "delivered" }, ...more }), [
    [{}, 15_000],
    [{ now: 399_000 }, 1000],
    [{ to: { phase: "delivered", checked } }, 400_000],
    [{ to: {} }, undefined],
  ]);
});

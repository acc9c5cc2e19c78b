import t from "tap";
import { reviewOf } from "../../../lib/core/claims/rework.ts";
import { lease, mergeability } from "../examples.js";

t.test("a person's draft is the fleet's again only under a round of Rework that began later", async (t) => {
  // GitHub's clock is a second ahead of the store's.
  const isLeftAlone = (rework, draftAt) => {
    const pull = mergeability({ draft: true, madeDraft: true, draftAt, feedback: [] });
    const times = { now: 5000, githubNow: 6000 };
    return reviewOf(lease({ since: 2000, rework }), pull, { settleMs: 0 }, times).leftAlone !== undefined;
  };
  t.equal(isLeftAlone(["requested"], 2999), false);
  t.equal(isLeftAlone(["requested"], 3000), true);
  t.equal(isLeftAlone(["requested"], undefined), true);
  t.equal(isLeftAlone(undefined, 2999), true);
});

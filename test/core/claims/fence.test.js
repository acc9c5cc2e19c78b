import t from "tap";
import { EMPTY_BOARD } from "../../../lib/core/claims/board.ts";
import { requireClaim, requireLease } from "../../../lib/core/claims/fence.ts";
import { entry, lease, REPO, table } from "../examples.js";

const CLAIM = "1-abc";
const ENDED = `The Claim ${CLAIM} is lost: it has ended`;

/** What `require` says of a board whose one entry is `held`, or is absent. */
const answer = (require) => (held) => {
  try {
    require({ ...EMPTY_BOARD, entries: held ? [entry({ number: 1, ...held })] : [] }, REPO, CLAIM);
    return "passes";
  } catch ({ message }) {
    return message;
  }
};
const leased = (phase, id = CLAIM) => ({ lease: lease({ id, phase }) });
const EITHER = [
  [leased("held"), "passes"],
  [leased("delivered"), "passes"],
  [leased("held", "1-other"), ENDED],
  [{ lease: undefined }, ENDED],
  [undefined, ENDED],
];

t.test("a Claim passes while it is in its holder's hands", async (t) => {
  table(t, answer(requireClaim), [...EITHER, [leased("handing-off"), ENDED]]);
});

t.test("its lease passes until it is gone", async (t) => {
  table(t, answer(requireLease), [...EITHER, [leased("handing-off"), "passes"]]);
});

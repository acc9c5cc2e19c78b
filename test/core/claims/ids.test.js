import t from "tap";
import { branchOf, claimId, claimLost, numberOfClaim } from "../../../lib/core/claims/ids.ts";
import { refusal, table } from "../examples.js";

t.test("a Claim's id starts with its Ticket's number", async (t) => {
  table(t, numberOfClaim, [
    ["12-k3f9x2", 12],
    ["1-a", 1],
    ["2147483647-a", 2_147_483_647],
  ]);
  const fix = "Give the id that next printed, such as 12-k3f9x2, or set FLEETGATE_CLAIM.";
  for (const id of ["12", "012-a", "x12-a", "12-a!", "2147483648-a"])
    t.strictSame(
      refusal(() => numberOfClaim(id)),
      ["invalid-input", `"${id}" is not a Claim's id`, fix],
    );
  t.strictSame(
    refusal(() => numberOfClaim("")),
    ["invalid-input", "No Claim was named", fix],
  );
  t.strictSame(
    refusal(() => numberOfClaim({ toString: () => "12-k3f9x2" })),
    ["invalid-input", "An object was given for a Claim's id", "Give claim.id."],
  );
});

t.test("a Claim and its branch are named after the Ticket", async (t) => {
  t.strictSame([claimId(12, "abc"), branchOf(12)], ["12-abc", "fleetgate/12"]);
});

t.test("a lost Claim says why, and what to do", async (t) => {
  const { code, message, fix, details } = claimLost("12-abc", "it is over");
  t.strictSame(
    [code, message, fix, details],
    [
      "claim-lost",
      "The Claim 12-abc is lost: it is over",
      'Stop work on it, and take another with "fleetgate next".',
      { claim: "12-abc" },
    ],
  );
});

import t from "tap";
import { gradingIn, unmetIn, wholeGrading } from "../../../lib/core/run/grading.ts";
import { table } from "../examples.js";

t.test("the grading is the object that the output ends with", async (t) => {
  table(t, gradingIn, [
    ['{"met":[1]}', { met: [1] }],
    ['log\n{"a":1}\n{\n "met": [1]\n}\nbye', { met: [1] }],
    ["{broken}", undefined],
    ["", undefined],
  ]);
});

t.test("a grading is whole only with exactly one grade for each criterion", async (t) => {
  t.strictSame(wholeGrading({ met: [3, 1], unmet: [2] }, 3), { met: [3, 1], unmet: [2], unverifiable: [] });
  for (const grading of [
    null,
    undefined,
    { met: [1] },
    { met: [1, 1] },
    { met: [1, 3] },
    { met: [1, "2"] },
    { met: [1], unmet: 2 },
  ])
    t.equal(wholeGrading(grading, 2), undefined, JSON.stringify(grading));
});

t.test("only unmet criteria fail an attempt", async (t) => {
  table(t, unmetIn, [
    [{ unverifiable: [1] }, undefined],
    [{ unmet: [2] }, "criterion 2 is unmet"],
    [{ unmet: [2, 3] }, "criteria 2 and 3 are unmet"],
  ]);
});

import t from "tap";
import { withClosingLine } from "../../../lib/core/gate/closing.ts";

t.test("a body that starts by closing the issue is left alone", async (t) => {
  for (const body of ["Closes #12", "\n fixed: #12.", "RESOLVE #12"])
    t.equal(withClosingLine(body, 12), body);
});

t.test("any other body gets the line first", async (t) => {
  t.equal(withClosingLine("", 12), "Closes #12");
  for (const body of ["Closes #123", "```\nCloses #12"])
    t.equal(withClosingLine(body, 12), `Closes #12\n\n${body}`);
});

import t from "tap";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { matches } from "../../support/match.js";
import { refusal } from "../examples.js";

t.test("a text that would take quadratic time is refused, with what to change", async (t) => {
  for (const body of ["> a\n\n".repeat(2000), "a\n=\n".repeat(2500), `> a\n${"b\n".repeat(6000)}`]) {
    const [code, message, fix] = refusal(() => parseDocument(body));
    t.equal(code, "too-complex");
    matches(t, message, /line \d+ passes the limit of 15000000 parser steps/);
    matches(t, fix, /^Use fewer separate lists/);
  }
});

import t from "tap";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { nearMissesIn } from "../../../lib/core/markdown/near-misses.ts";
import { table } from "../examples.js";

const misses = (body) => nearMissesIn(parseDocument(body));

t.test("each way to miswrite a box has its own fix", async (t) => {
  for (const [fix, ...lines] of [
    ['Start the item with "- [ ]", not with a number.', "12. [ ] a", "1)[] a", "1.  [  ] a"],
    ['Put "- " before the box.', "[] a", "[  ] a"],
    ['Put a space after the bullet: "- [ ]".', "*[] a", "+[  ] a"],
    ['Put exactly one space inside the box: "- [ ]".', "-  [] a", "- [  ] a"],
    ["Leave exactly one ordinary space between the bullet and the box.", "-   [ ] a"],
    ["Write the criterion after the box, on the same line.", "- [ ]", "- [ ]<!-- a -->"],
    ["Put a space after the box.", "- [ ]a"],
  ]) {
    for (const text of lines) {
      t.strictSame(misses(text), [{ line: 1, text, fix }], text);
      t.strictSame(misses(`see ${text}`), [], `${text} within a line`);
    }
  }
  for (const text of ["1. [](a)", "[](a)", "-[](a)", "- [ ](a)", "see - [ ] a", "<p>\n[ ] a"])
    t.strictSame(misses(text), [], text);
});

t.test(
  "the first line of a plain item is a near miss until a title as high as Acceptance criteria",
  async (t) => {
    table(t, (body) => misses(body).map(({ line }) => line), [
      ["## ✅ Acceptance - criteria\n- a\n  more\n\ntext", [2]],
      ["__Acceptance criteria__\n- a", [2]],
      ["Acceptance criteria:\n- a:\n- b\n\nSee: this\n- c", [2, 3, 6]],
      ["## Acceptance criteria\nNotes:\n- a", [3]],
      ["Acceptance criteria\n- a", []],
      ["## No acceptance criteria\n- a", []],
      ["## Acceptance criterias\n- a", []],
    ]);
    t.equal(
      misses("# Acceptance criteria\n- a")[0].fix,
      'Start the item with "- [ ]" to make it a checkbox.',
    );
  },
);

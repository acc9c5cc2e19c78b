import t from "tap";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { blockedBySections } from "../../../lib/core/markdown/sections.ts";
import { table } from "../examples.js";

const passages = (body) => blockedBySections(parseDocument(body)).map(({ text }) => text);

t.test("each stretch of a section is given once, and an empty one never", async (t) => {
  table(t, passages, [
    ["Blocked by:\n- Blocked by: #1\n- ~~#2~~", ["#1"]],
    ["Blocked by: #1 · Blocked by: #2", ["#1 ·", "#2"]],
    ["## Blocked by the API\n#1", ["the API", "#1"]],
    ["## Blocked by (hard)\n#1", ["#1"]],
    ["Blocked by:\n\nBlocked by:\n\n#1", ["#1"]],
  ]);
});

t.test("None on a later line of an item ends neither the item nor the section", async (t) => {
  t.strictSame(passages("Blocked by:\n- #1\n  none other\n  #2"), ["#1", "none other", "#2"]);
});

import t from "tap";
import { bodyOf, mentionOf } from "../../../lib/core/plans/body.ts";
import { draftOf } from "../../../lib/core/plans/draft.ts";
import { titleOf } from "../../../lib/core/plans/header.ts";
import { table } from "../examples.js";
import { parseYaml, shown } from "./files.js";

const draft = (text, more) => draftOf({ path: "12-tax-rules.md", text, ...more }, parseYaml);
function read(text) {
  const { title, finished, doc, edits } = draft(text);
  return { title, finished, body: shown(bodyOf(doc.source, edits)) };
}

t.test("a title loses a number that is set off or is the file's, and keeps any other", async (t) => {
  const title = (given) => titleOf("12-x.md", given).text;
  for (const given of [
    "Issue 7 Tax",
    "Ticket#7: Tax",
    "task-7 Tax",
    "#7 Tax",
    "[07] Tax",
    "[7]: Tax",
    "07-Tax",
    "7. Tax",
    "7 - Tax",
    "7:Tax",
    "12 Tax",
    " 123  —\tTax ",
  ])
    t.equal(title(given), "Tax", given);
  for (const given of [
    "404 page",
    "3-pane layout",
    "12-pane layout",
    "1.5 times",
    "Step 07: tax",
    "Tax #7",
    "Tax #0123",
  ])
    t.equal(title(given), given);
  t.equal(title("After  #01 and #012"), "After 01 and 012");
  table(t, (path) => titleOf(path), [
    ["01-tax__and-fees.md", { text: "Tax and fees", edits: [] }],
    ["07.md", { text: "07", edits: [] }],
  ]);
});

t.test("only an opening H1 is the title, and only then does it leave the body", async (t) => {
  const kept = (text) => [text, ["Tax rules", text]];
  table(t, (text) => [read(text).title, read(text).body], [
    ["Intro\n\n# Fees\n\nText", ["Fees", "Intro\n\nText"]],
    ["Intro\n# Fees\n\nText", ["Fees", "Intro\n\nText"]],
    ["Intro\n\n# Fees\nText", ["Fees", "Intro\n\nText"]],
    ["Fees\n====\nText", ["Fees", "Text"]],
    ["# Not blocked by tax", ["Not blocked by tax", ""]],
    ["---\ntitle: Fees\n---\n# 12. Fees\nText", ["Fees", "Text"]],
    ["\uFEFF# Fees\rText\r\nmore\uFEFF.", ["Fees", "Text\nmore\uFEFF."]],
    kept("## Why\n# Fees"),
    kept("# Blocked by"),
    kept("#"),
  ]);
});

t.test("a Status leaves the body, and takes nothing else with it", async (t) => {
  const left = (text) => (read(text).finished ? read(text).body : "not read");
  table(t, left, [
    ["a\n\n__Status__ ： done\n\nb", "a\n\nb"],
    ["## Why\nStatus: done", "## Why"],
    ["Status: done |  Size: S | Team: A", "Size: S | Team: A"],
    ["Size: S · Status: done · Team: A", "Size: S · Team: A"],
    ["Status: done|Size: S", "Size: S"],
    ["# T\n- Status: done\n- Size: S", "- Size: S"],
    ["- a\n- Status: done\n- b", "- a\n- b"],
    ["- a\n\nStatus: done\n\n- b", "- a\n\n<!-- -->\n\n- b"],
    ["- a\n\nStatus: done\n\nb", "- a\n\nb"],
    ["a\n\nStatus: done\n\n- b", "a\n\n- b"],
    ["- a\n\nStatus: done", "- a"],
    ["a\nStatus: done <!-- b -->\nc", "a\nc"],
    ["a\nStatus: done <!-- b\nc -->", "a\n <!-- b\nc -->"],
    ["a <!-- b\nc --> Status: done", "a <!-- b\nc -->"],
    ["## Status:\n\ndone", ""],
    ["## Status\n\ndone\n\n## Why", "## Why"],
    ...["## Status\n\ndone\n\nin May", "## Status\n\n- [x] done", "| Status: done |\n|-|"].map((text) => [
      text,
      text,
    ]),
  ]);
});

t.test("a Status that describes the feature is not the file's", async (t) => {
  for (const text of [
    "HTTP status: done",
    "- [ ] Status: done",
    "## Why\n\ntext\n\n- Status: done",
    "## Why\n\n| Status: done |\n|-|",
    "Status\ndone",
    "## Status\n## Done",
    "## Status",
    "## Status page\ndone",
    "## Old status\ndone",
  ])
    t.strictSame(read(text), { title: "Tax rules", finished: false, body: text });
});

t.test("labels and a Parent are read from front matter or the text", async (t) => {
  for (const text of ["Labels: bug, hitl", "Triage: hitl", "---\nlabels: [bug, hitl]\n---"])
    t.equal(draft(text).label, "ready-for-human", text);
  table(t, (text) => draft(text).parents, [
    ["## Parent\n\n[`../prd.md`](../prd.md), and b.MD", ["../prd.md", "b.MD"]],
    ["Parent PRD: a.md", ["a.md"]],
    ["---\nparent: a.md\n---\nParent: b.md", ["a.md"]],
    ["Parent: a.mdx", []],
    ["See a.md", []],
  ]);
});

t.test("a file that cannot be read has a title and a finding, and a done folder finishes it", async (t) => {
  const { title, doc, lines, edits, finished, findings } = draft(undefined, {
    done: true,
    fault: { detail: "not UTF-8", fix: "Convert it." },
  });
  t.strictSame([title, doc, lines, edits, finished], ["Tax rules", undefined, [], [], true]);
  t.strictSame(findings, [{ reason: "unreadable", line: 1, detail: "not UTF-8", fix: "Convert it." }]);
});

t.test(
  "a mention never touches a word or another mention, and the earlier of two edits is made",
  async (t) => {
    const at = (start, end, put = { path: "m" }) => ({ start, end, put });
    table(t, ([source, ...edits]) => shown(bodyOf(source, edits)), [
      [["a_b", at(1, 2)], "a <m> b"],
      [["(_)", at(1, 2)], "(<m>)"],
      [["__", at(1, 2), at(0, 1)], "<m> <m>"],
      [["abcd", at(1, 3, "x"), at(2, 4, "y")], "axd"],
      [[" \n\n  a\n\nb \n"], "  a\n\nb"],
    ]);
    t.strictSame(bodyOf("_", [at(0, 1)]), [{ path: "m" }]);
    table(t, (path) => mentionOf(path).text, [
      ["a/01-*é*_GH-4.md", "01- é _GH 4.md"],
      ["01-high-4-gh-pages.md", "01-high-4-gh-pages.md"],
    ]);
  },
);

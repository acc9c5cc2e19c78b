import t from "tap";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { proseLines } from "../../../lib/core/markdown/prose.ts";
import { table } from "../examples.js";

const lines = (body) => proseLines(parseDocument(body));

t.test("HTML shows its text, but not code, quotes or bare tags", async (t) => {
  table(t, (body) => lines(body).map(({ text }) => text), [
    [
      '<details  open> <div class="a">\n</div></details>\n<b>a</b>\n<br> b\nc <br>',
      ["<b>a</b>", "<br> b", "c <br>"],
    ],
    ["  <pre>\na</pre>", []],
    ["<div>a <code>b</code>", ["<div>a <code>b</code>"]],
    ["a\n<b>", ["a", "<b>"]],
    ["<div>~a~", ["<div>~a~"]],
    ["a\n<i></i><!-- b -->", ["a", "<i></i>"]],
  ]);
});

t.test("a table needs its delimiter row, however that is written", async (t) => {
  table(t, (body) => lines(body)[0].block.type, [
    ["a | b\n--|--", "table"],
    ["a\n:-:", "table"],
    ["- a | b\n  --|-- \n\n---", "table"],
    ["a | b\nc | d", "paragraph"],
  ]);
});

t.test("each line knows its place in the source, and whether it opens an item", async (t) => {
  const body = "\uFEFF# a\r\n- [ ] b\r\n  c\r\n\r\n  d\n- [ ]\n  e";
  t.strictSame(
    lines(body).map(({ line, offset, text, opensItem }) => [line, body[offset], text, opensItem]),
    [
      [1, "a", "a", false],
      [2, "b", "b", true],
      [3, "c", "c", false],
      [5, "d", "d", false],
      [7, "e", "e", true],
    ],
  );
});

t.test("inline markup is left as plain text", async (t) => {
  const text = "*a* <https://b.io> \\* &amp; `c` <i> [d](e) ![f](g)\\\nh";
  t.strictSame(
    parseDocument(text).tree.children[0].children.map(({ value }) => value),
    [text],
  );
});

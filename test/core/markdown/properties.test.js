import assert from "node:assert/strict";
import fc from "fast-check";
import t from "tap";
import { readAll } from "./read-all.js";

const starts = ["", "", "  ", "    ", "\t", "- ", "- [ ] ", "  * [ ] ", "- [x] ", "1. ", "> ", "## ", "| "];
const words = [
  "Blocked by",
  "Blocked by: ",
  "Blocks",
  "None",
  "#4",
  " #5",
  "a",
  " ",
  "🚧",
  "\0",
  "[ ]",
  "[a]: b",
];
const marks = ["```", "`", "~~", "<!--", "-->", "---", "=", "|", "|-|", " · ", "**", "<p>"];
const lines = fc
  .tuple(fc.constantFrom(...starts), fc.array(fc.constantFrom(...words, ...marks), { maxLength: 3 }))
  .map(([start, rest]) => start + rest.join(""));
const bodies = fc.array(lines, { maxLength: 10 }).map((all) => all.join("\n"));
const windows = (body) => `\uFEFF${body.replaceAll("\n", "\r\n")}`;

function holds(title, check) {
  t.test(title, async () => fc.assert(fc.property(bodies, check), { seed: 14, numRuns: 400 }));
}

holds("changing the character at an offset ticks that criterion alone", (plain) => {
  const body = windows(plain);
  const { criteria } = readAll(body);
  for (const { offset } of criteria) {
    assert.equal(body.slice(offset - 1, offset + 2), "[ ]");
    const left = readAll(`${body.slice(0, offset)}x${body.slice(offset + 1)}`).criteria;
    assert.deepEqual(
      left,
      criteria.filter((other) => other.offset !== offset),
    );
  }
});

holds("passages are the source with blanks, and never overlap", (plain) => {
  const body = windows(plain);
  let end = 0;
  for (const { line, offset, text } of readAll(body).passages) {
    assert.ok(offset >= end);
    assert.equal(body.slice(0, offset).split("\n").length, line);
    assert.ok(text.split("").every((unit, index) => unit === " " || unit === body[offset + index]));
    end = offset + text.length;
  }
});

holds("CRLF and a byte order mark change only offsets", (body) => {
  const read = (text) =>
    JSON.stringify(readAll(text), (key, value) => (key === "offset" ? undefined : value));
  assert.equal(read(windows(body)), read(body));
});

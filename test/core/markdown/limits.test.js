import t from "tap";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { MAX_LENGTH, MAX_LINES, MAX_NESTING } from "../../../lib/core/markdown/limits.ts";
import { throws } from "../../support/match.js";
import { awkwardBodies } from "./awkward-bodies.js";
import { readAll } from "./read-all.js";

const REFUSED = new Set([
  "quote marks",
  "bullets on one line",
  "nested bullets",
  "deep list, then 60,000 blank lines",
  "deep list, then 30,000 lazy lines",
  "deep list, then lazy lines",
  "quote, then lazy lines",
  "definitions before underlines",
  "items with children",
  "alternating lists",
  "lists between paragraphs",
  "staircases at the limit",
  "bullet lines at the limit",
  "separate quotes at the limit",
  "setext headings",
  "quotes",
  "empty quotes",
]);

t.test("an awkward body is read correctly or refused", async (t) => {
  for (const [name, body] of Object.entries(awkwardBodies)) {
    const read = readAll(body);
    const found = read && {
      criteria: read.criteria.length,
      blockers: read.references.map(({ number }) => number),
    };
    const blockers = /references (after a label|in a section)/.test(name) ? [1, 7] : [7];
    const criteria = body.split("- [ ] ").length - 1;
    t.strictSame(found, REFUSED.has(name) ? undefined : { criteria, blockers }, name);
  }
});

t.test("each limit is exact, and its error names the line and the limit", async (t) => {
  for (const [limit, make, line] of [
    [MAX_NESTING, (size) => `a\n\n${">".repeat(size)}`, 3],
    [MAX_LENGTH, (size) => "a\r\n".padEnd(size, "a"), 2],
    [MAX_LINES, (size) => "\r\n".repeat(size), MAX_LINES + 1],
  ]) {
    t.doesNotThrow(() => parseDocument(make(limit)));
    throws(t, () => parseDocument(make(limit + 1)), {
      code: "too-complex",
      message: new RegExp(`line ${line} .*${limit}`),
      details: { line },
    });
  }
});

t.test("a full-length checklist with nested items is read", async (t) => {
  const body = "- [ ] the parent item, of a usual length\n  - [ ] and the one child below it\n".repeat(850);
  t.equal(readAll(body).criteria.length, 1700);
});

import t from "tap";
import { criteriaOf, parseCriteria } from "../../../lib/core/markdown/criteria.ts";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { nearMissesIn } from "../../../lib/core/markdown/near-misses.ts";
import { matches } from "../../support/match.js";

t.test("a criterion has its line, and its offset on request", async (t) => {
  const body = "\uFEFFDone when:\r\n- [ ] it builds\r\n";
  t.strictSame(parseCriteria(body), [{ text: "it builds", line: 2 }]);
  t.strictSame(criteriaOf(body), [{ text: "it builds", line: 2, offset: body.indexOf(" ]") }]);
});

t.test("only a box on its own source line, with text, is a criterion", async (t) => {
  for (const [body, expected] of [
    ["- a\n\t- [ ] under a tab", ["under a tab"]],
    ["- [ ] lazy\nline\r- [ ] old Mac", ["lazy line", "old Mac"]],
    ["- [ ] underlined\n  ---", ["underlined"]],
    ["| a |\n|-|\n- [ ] after a table", ["after a table"]],
    ["- - [ ] second marker", []],
    ["-\t[ ] tab", []],
    ["- [ ]\n  next line", []],
    ["- [ ] <!-- describe it -->", []],
    ["- a\n  > - [ ] quoted", []],
    ["<details>\n- [ ] raw HTML\n</details>", []],
  ]) {
    const texts = parseCriteria(body).map(({ text }) => text);
    t.strictSame(texts, expected, JSON.stringify(body));
  }
});

t.test("a miswritten box is reported with its own fix", async (t) => {
  for (const [text, fix] of [
    ["1. [ ] a", /not with a number/],
    ["-[ ] a", /space after the bullet/],
    ["- [] a", /inside the box/],
    ["-  [ ] a", /between the bullet and the box/],
    ["- [ ]a", /space after the box/],
    ["- [ ]", /same line/],
    ["[ ] a", /before the box/],
    ["      - [ ] a", /Indent/],
  ]) {
    matches(t, nearMissesIn(parseDocument(`Intro\n${text}\n`)), [{ line: 2, text, fix }], text);
  }
});

t.test("plain bullets are near misses only under an Acceptance criteria title", async (t) => {
  for (const [body, expected] of [
    ["- a\n## Acceptance Criteria\n- b\n  - c\n- [x] d\n### More\n1. e\n## Notes\n- f", [3, 7]],
    ["**Acceptance criteria:**\n- a\n\nNotes:\n- b", [2]],
    ["## Acceptance criteria\n- [ ] a\n\n```\n-[ ] b\n```\n> 1. [ ] c\n\n<!--\n- [] d\n-->", []],
    ["- [](https://example.com)", []],
  ]) {
    const lines = nearMissesIn(parseDocument(body)).map(({ line }) => line);
    t.strictSame(lines, expected, JSON.stringify(body));
  }
});

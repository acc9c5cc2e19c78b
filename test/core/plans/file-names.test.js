import t from "tap";
import { catalogOf } from "../../../lib/core/plans/catalog.ts";
import {
  isSpecName,
  isTicketName,
  nameOf,
  numberOf,
  segmentsOf,
  slugOf,
  stemOf,
} from "../../../lib/core/plans/file-names.ts";
import { linksIn } from "../../../lib/core/plans/links.ts";
import { table } from "../examples.js";

t.test("a path of any system has its folders, name and stem", async (t) => {
  t.strictSame(segmentsOf("./a\\..//.b/c."), ["a", ".b", "c."]);
  t.strictSame([nameOf("a/b/c.md"), nameOf(".."), stemOf("a/b.md.old.MD")], ["c.md", "", "b.md.old"]);
});

t.test("a name is a Spec's, a Ticket's or neither", async (t) => {
  table(t, (path) => [isSpecName(path), isTicketName(path)], [
    ...["a/spec.md", "PRD.md", "00-spec.md"].map((path) => [path, [true, false]]),
    ...[
      "a/01-x.md",
      "123-spec.MD",
      "001.md",
      "01.md",
      "01-index.md",
      "10-index.md",
      "00-index-users.md",
      "00-reindex.md",
    ].map((path) => [path, [false, true]]),
    ...[
      "my-spec.md",
      "spec.md.bak",
      "1-x.md",
      "1234-x.md",
      "01-x.md.bak",
      "01-.md",
      "1.md",
      "00-INDEX.md",
      "a/000-readme.md",
      "00-toc.md",
      "00-overview.md",
      "00-template.md",
    ].map((path) => [path, [false, false]]),
  ]);
});

t.test("a name's number comes first, and is never a date", async (t) => {
  table(t, (path) => `${numberOf(path)} ${slugOf(path)}`, [
    ["a/012-tax.md", "12 tax"],
    ["issue-3_tax.md", "3 tax"],
    ["Task4 - tax.md", "4 tax"],
    ["05b-tax.md", "5 tax"],
    ["06.12-tax.md", "6 tax"],
    ["07.md", "7 "],
    ["2024-plan.md", "2024 plan"],
    ["2024-01-02-plan.md", "undefined 2024-01-02-plan"],
    ["v2-tax.md", "undefined v2-tax"],
    ["01tax.md", "undefined 01tax"],
  ]);
});

t.test("a Ticket is found by number, name or words, and its folder only settles a tie", async (t) => {
  const [a, b, c] = ["p/a/01-tax-rules.md", "p/b/01-tax-rules.md", "02.md"];
  const catalog = catalogOf([
    { path: a, title: "Tax rules" },
    { path: b, title: "Caf\u00e9, open" },
    { path: c, title: "!" },
  ]);
  table(t, catalog.byNumber, [
    [1, [a, b]],
    [2, [c]],
    [3, []],
  ]);
  table(t, catalog.byName, [
    ["01-TAX-rules", [a, b]],
    ["x/y/B/01-tax-rules.md", [b]],
    ["old/01-tax-rules.md", [a, b]],
    ["01-tax", []],
  ]);
  table(t, catalog.byWords, [
    ["**tax rules**", [a, b]],
    ["Cafe\u0301 open", [b]],
    ["taxrules", []],
    ["?", []],
  ]);
});

t.test("a link's target is decoded, without its fragment or title", async (t) => {
  table(t, (text) => linksIn(text).map(({ index, end, target }) => `${index}-${end} ${target}`), [
    ["a [bc](d%20e.md#top) f", ["2-20 d e.md"]],
    ["[a [bc]](<d e.md?raw>)", ["0-22 d e.md"]],
    ['[a](100%.md  "the title")', ["0-25 100%.md"]],
    ["![a](b.md) [c](d e)", []],
  ]);
});

import t from "tap";
import { catalogOf } from "../../../lib/core/plans/catalog.ts";
import { isRangeMark, referencesIn } from "../../../lib/core/plans/references.ts";
import { table } from "../examples.js";
import { EARLIER } from "./files.js";

const catalog = catalogOf(
  [...Object.keys(EARLIER), "00-base.md", "45b_2fa.md", "notes.md"].map((path) => ({ path, title: "" })),
);

/** The line with each reference in braces, and a `?` in those that match no file. */
function marked(line) {
  return referencesIn(line, catalog).reduceRight(
    (text, { index, end, paths, issue }) =>
      `${text.slice(0, index)}{${text.slice(index, end)}${paths.length > 0 || issue ? "" : "?"}}${text.slice(end)}`,
    line,
  );
}

function reads(title, lines) {
  t.test(title, async (t) => {
    for (const line of lines) t.equal(marked(line.replace(/\??\}|\{/g, "")), line);
  });
}

reads("a link names a file of the plan, or one that should be there", [
  "see {[the cart](../01-cart.md)} and {03}",
  "{[gone](gone.md)?}",
  "**{[gone](gone.md)?}",
  "see {[it](a/077-gone.md)?}",
  "see {[it](07-gone.md)?}",
  "see {[it](notes.md)}",
  "see [it](context.md)",
  "see [it](v07-gone.md)",
  "see [it](7-gone.md)",
  "[it](spec.md)",
  "[it](a.png)",
  "[it](a.md.png)",
  "see [it](77-old/context.md)",
]);

reads("a file name or stem counts anywhere, and prose that looks like one does not", [
  "after {01-cart.md}.",
  "after {a/01-cart}...",
  "after {#01-cart}",
  "after {45b_2fa}",
  "after {notes.md}",
  "after notes",
  "{gone.md?}",
  "see gone.md",
  "see a.mdx",
  "gone.mdx",
  "after {07-gone?}",
  "after {a/007-gone?}",
  "{12-shipping?}",
  "after 12-shipping",
  "30-second wait",
  "after v07-gone",
  "after 107-gone",
  "after 07-old/notes",
  "by 2024-01-02",
]);

reads("backticks and brackets go with a reference, unless they open a link", [
  "{[`01-cart`]}, {`02`}",
  "[{#01}](page)",
  "({#01})",
]);

reads("a hashed number or one after a keyword counts anywhere", [
  "after {#0} or {#00} or {#7?}",
  "after {Ticket #1}",
  "long after {issue-#2}",
  "subtask {#3}",
  "task of {#3}",
  "after {issue 1} is done",
  "after {slice-2}",
  "after {Task3}",
  "after issues {1} and {2}",
  "after tickets{1}",
  "after subtask 1",
]);

reads("an issue elsewhere is taken whole, and nothing is read in another address", [
  "{a/b#1}, {02}",
  "{https://github.com/a/b/issues/3}",
  "http://example.com/01-cart.md and {02}",
  "https://example.com/a,02 {#3}",
]);

reads("a bare number counts at the start, unless it is prose and no file's", [
  "{1}",
  "**{12}**",
  "{3} must land",
  "7 days of soak",
  "{07?} must land",
  "{7?} Days",
  "{7?} and more",
  "{7?} or so",
  "{7?} to be written",
  "{7?} through May",
  "7  days",
  "7 orders",
  "{7?}, it seems",
  "1.5 times",
  "1:30",
  "12% done",
  "1234",
  "v1",
  "2x",
  "after 01",
  "        {01}",
  "         01",
]);

reads("after a separator a number counts if it is padded, continues a list or heads an item", [
  "cart, {02} lands",
  "cart and **{02}**",
  "cart or {02}",
  "cart, 2",
  "cart, 102",
  "band 02",
  "cart, then 02",
  "{1}, {2} & {3}",
  "{#1} (the cart), {2}",
  "{1} or {2}",
  "{1}, 2 panes",
  "{1} Cart, 2",
  "{#1} Cart, 2",
  "cart, {2}: tax",
  "cart, {2} (tax)",
  "cart, {2} - tax",
  "cart, 2 Tax: b",
  "cart, 2 Tax - b",
  "cart; {2}",
  "cart;{2}",
  "a; cart, 2",
  "cart; 2 panes",
  "cart, v1.02",
  "cart {#1}, {2}",
]);

reads("a range has two ends, and any other gap between numbers is prose", [
  "{1} to {3}",
  "{1}..{3}",
  "{#1}–{3}",
  "{1} 3",
  "cart–3",
  "–3",
]);

reads("a line with no other reference may be a whole title or slug", ["{Tax rules.}", "the tax rules"]);

t.test("a range mark is the whole of the gap", async (t) => {
  table(t, isRangeMark, [
    ...["-", "~", "...", " through "].map((mark) => [mark, true]),
    ...[".", ", -", "- ", "to"].map((mark) => [mark, false]),
  ]);
});

reads("references of different forms come in the order of the line", [
  "{#03}, {01-cart.md}, {02}",
  "{#1}, {12}, {02-tax-rules}",
]);

reads("a stem has a number, a dash and a word, and nothing before them", ["{01-c?}", "{01-x2-long?}"]);

reads("neither a missing space nor an address before it hides a blocker", [
  "{Issue#3}",
  "http://example.com/a, {02}",
]);

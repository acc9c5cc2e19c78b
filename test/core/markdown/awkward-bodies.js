const SIZE = 65_536;
const HEAD = "- [ ] first\n\nBlocked by: #7\n\n";

/**
 * One criterion, one blocker, `start`, then `unit` for as long as GitHub's length allows. It stops short of
 * the limit on lines, which would refuse the body before the parser met it.
 */
function body(unit, start = "") {
  const byLength = (SIZE - HEAD.length - start.length) / unit.length;
  const byLines = 11_700 / (unit.split("\n").length - 1);
  return HEAD + start + unit.repeat(Math.floor(Math.min(byLength, byLines)));
}

const staircase = (levels) =>
  Array.from({ length: levels }, (_, level) => `${"  ".repeat(level)}- a\n`).join("");

const runs = {
  stars: "*",
  emphasis: "*a_",
  brackets: "[",
  links: "[a](",
  "nested brackets": "[[a]",
  tildes: "~",
  strikes: "~~a~~ ",
  backticks: "`",
  "code spans": "` `` <",
  pipes: "|",
  "comment openers": "<!--",
  comments: "<!---->",
  spaces: " ",
  tabs: "\t",
  colons: ":a",
  references: "#1",
  "spaced references": "#1 ",
  paths: "a/b.",
  hyphens: "a-",
  addresses: "http://",
  "label words": "blocked ",
  "label fields": "|Blocked by",
  underscores: "_",
};

/** Bodies that make a careless Markdown reader take quadratic time or overflow its stack. */
export const awkwardBodies = {
  ...Object.fromEntries(
    Object.entries(runs).flatMap(([name, unit]) => [
      [name, body(unit)],
      [`${name} after a label`, `${body(unit, "Blocked by ").slice(0, -1)}x`],
      [`${name} in a section`, `${body(unit, "## Blocked by\n- [x] #7 ").slice(0, -1)}x`],
    ]),
  ),
  "quote marks": body(">"),
  "quote marks in code": body(">", "```\n"),
  "bullets on one line": `${body("- ").slice(0, -1)}x`,
  "deep list, then 60,000 blank lines": HEAD + staircase(32) + "\n".repeat(60_000),
  "deep list, then 30,000 lazy lines": HEAD + staircase(32) + "a\n".repeat(30_000),
  "deep indentation in code": body(`${" ".repeat(200)}- a\n`),
  "items after a table": body("- [ ] a\n", "|a|\n|-|\n\n"),
  "items of two lines": body("- a\n  b\n"),
  "definitions before underlines": body("[a]: b\n=\n\n"),
  "nested bullets": body("\n", staircase(250)),
  "8,000 items": body("- [ ] a\n"),
  "plain items": body("- a\n"),
  "empty items": body("-\n"),
  "loose items": body("- a\n\n"),
  "items with children": body("- a\n  - b\n"),
  "alternating lists": body("- a\n* a\n"),
  "lists between paragraphs": body("- a\n\nb\n\n"),
  "staircases at the limit": body(staircase(32)),
  "bullet lines at the limit": body(`${"- ".repeat(32)}a\n`),
  "quote lines at the limit": body(`${">".repeat(64)}a\n`),
  "separate quotes at the limit": body(`${">".repeat(64)}a\n\n`),
  "deep list, then blank lines": body("\n", staircase(32)),
  "deep list, then a fence of blank lines": body("\n", `${"- ".repeat(32)}~~~\n`),
  "deep list, then lazy lines": body("a\n", staircase(32)),
  "quote, then lazy lines": body("a\n", "> a\n"),
  "blank lines": body("\n"),
  "blank lines in an item": body("\n", "- a\n"),
  "blank lines in indented code": body("\n", "    a\n"),
  "short lines": body("a\n"),
  "short lines with trailing spaces": body("a \n"),
  paragraphs: body("a\n\n"),
  headings: body("# a\n"),
  "setext headings": body("a\n=\n"),
  rules: body("***\n"),
  quotes: body("> a\n\n"),
  "empty quotes": body(">\n\n"),
  "quoted lines": body(">a\n"),
  fences: body("```\n"),
  definitions: body("[a]: b\n"),
  "unclosed definition titles": body("[a]: b\n(\n"),
  "long table": body("|a|b|\n", "|a|b|\n|-|-|\n"),
  "narrow table": body("a\n", "|a|\n|-|\n"),
  "wide table": body("|a", `${"|a".repeat(10_000)}\n${"|-".repeat(10_000)}\n`),
  "table of empty cells": body("|", "|a|\n|-|\n"),
  tables: body("|a\n|-\n\n"),
  "label lines": body("Blocked by\n"),
  "label paragraphs": body("Blocked by\n\nx\n\n"),
  "label headings": body("# Blocked by\n"),
  "label items": body("- Blocked by\n"),
  "labels that say none": body("Blocked by\nNone\n"),
};

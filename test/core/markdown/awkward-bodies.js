const SIZE = 65_536;
const HEAD = "- [ ] first\n\nBlocked by: #7\n\n";

/** A body of GitHub's greatest length: one criterion, one blocker, `start`, then `unit` over and over. */
function body(unit, start = "") {
  const room = SIZE - HEAD.length - start.length;
  return HEAD + start + unit.repeat(Math.floor(room / unit.length));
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
  "bullets on one line": body("- "),
  "nested bullets": body("\n", staircase(250)),
  "8,000 items": body("- [ ] a\n"),
  "16,000 items": body("- a\n"),
  "empty items": body("-\n"),
  "loose items": body("- a\n\n"),
  "items with children": body("- a\n  - b\n"),
  "alternating lists": body("- a\n* a\n"),
  "lists between paragraphs": body("- a\n\nb\n\n"),
  "staircases at the limit": body(staircase(40)),
  "bullet lines at the limit": body(`${"- ".repeat(40)}a\n`),
  "quote lines at the limit": body(`${">".repeat(80)}a\n`),
  "separate quotes at the limit": body(`${">".repeat(80)}a\n\n`),
  "deep list, then blank lines": body("\n", staircase(40)),
  "deep list, then a fence of blank lines": body("\n", `${"- ".repeat(40)}~~~\n`),
  "deep list, then lazy lines": body("a\n", staircase(40)),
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

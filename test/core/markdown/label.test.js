import t from "tap";
import {
  beforeBlocks,
  labelsIn,
  startsWithBlocks,
  startsWithNone,
} from "../../../lib/core/markdown/label.ts";
import { mentionsIn, startsWithReference } from "../../../lib/core/markdown/mentions.ts";
import { table } from "../examples.js";

const sorts = (t, holds, yes, no) =>
  table(t, holds, [...yes.map((text) => [text, true]), ...no.map((text) => [text, false])]);

t.test("a label may be dressed, and what follows its dress is its text", async (t) => {
  table(t, (line) => labelsIn(line).map(({ end }) => line.slice(end)), [
    ...[
      "**Blocked** **by**: #1",
      "blocked&nbsp; by #1",
      "<b>Blocked-by</b> #1",
      ":no_entry: Blocked by :x1: #1",
      "🚧 Blocked by 🚧 — #1",
      "Blocked by:- #1",
    ].map((line) => [line, ["#1"]]),
    ["Blocked by: —", ["—"]],
    ["Not blocked by #1", []],
    ["Blocked bypass", []],
    ["blockedby #1", []],
  ]);
});

t.test("a label leads unless a field with words comes before it", async (t) => {
  table(t, (line) => labelsIn(line).map(({ start, leads }) => [start, leads]), [
    ["| * | Blocked by", [[6, true]]],
    ["a | * · Blocked by", [[8, false]]],
  ]);
});

t.test("Blocks ends a section as a label, and not as an ordinary word", async (t) => {
  sorts(
    t,
    (rest) => beforeBlocks(`#1 ${rest}`) === "#1 ",
    ["Blocks #2", "BLOCKS", "Blocks. Then", "blocks: a", "blocks**: a", "blocks  #2"],
    ["blocks of code", "blocks #a", "Blocks.ts", "Blocks-api", "Blockset"],
  );
  t.equal(beforeBlocks("CodeBlocks #2"), "CodeBlocks #2");
  sorts(
    t,
    startsWithBlocks,
    ["Blocks", "**Blocks**", "blocks: a", "Blocks  #2"],
    ["It blocks: a", "Blocks of code", "Blocks #a"],
  );
});

t.test("None is a first word, and not the start of a longer one or of a file's name", async (t) => {
  sorts(
    t,
    startsWithNone,
    ["None", "<em>(nothing)", "n/a.", "None - see a.md"],
    ["nonesuch", "none-left.md", "none.md", "#1, none"],
  );
});

t.test("a mention is a number that GitHub could have given, outside any other address", async (t) => {
  table(t, (text) => mentionsIn(text).map(({ repo = "", number }) => `${repo}#${number}`), [
    ["#0 #1 #2147483647 #2147483648", ["#1", "#2147483647"]],
    ["[#9](https://github.com/Acme/Shop/pull/12#top)", ["acme/shop#12"]],
    [
      "https://github.com/x/acme/shop/issues/1 https://github.com/acme/shop/issues/1a https://example.com/#2",
      [],
    ],
  ]);
  sorts(t, (text) => startsWithReference(text, mentionsIn), ["(#1) first"], ["see #1", "nothing"]);
});

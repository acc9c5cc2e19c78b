import t from "tap";
import { maskHiddenText, STRUCK } from "../../../lib/core/markdown/hidden-text.ts";
import { table } from "../examples.js";

const masked = (syntax) => (source) => maskHiddenText(source, syntax).replaceAll(STRUCK, "X");
const unchanged = (...sources) => sources.map((source) => [source, source]);

t.test("a strike opens and closes on marks of one kind that hold on to the text", async (t) => {
  table(t, masked("markdown"), [
    ["a ~b~ ~~c\nd~~ e~", "a XXX XXX\nXXX e~"],
    ["a~b~c", "aXXXc"],
    ["~#1.~ a", "XXXXX a"],
    ["~a ~b~", "~a XXX"],
    ["~~a ~b~ c~~", "XXXXXXXXXXX"],
    ["<s>a</S> <del>b<del>c</strike>", "XXXXXXXX <del>bXXXXXXXXXXXXXXX"],
    ["<s> a </s>", "XXXXXXXXXX"],
    ...unchanged(
      "~ a~",
      "~a ~",
      "~a~~",
      "~~~a~~~",
      "a~#1~",
      "~a.~b",
      "\\~a~",
      "</s>a</s>",
      "<s>a<s>",
      "<s>a~",
      "\\*a\\*<",
      "\\<a\\<",
    ),
  ]);
});

t.test("a comment is blanked to its end, and nothing is hidden inside code", async (t) => {
  table(t, masked("markdown"), [
    ["a<!-- ~b -->c~<!-->d", "a           c~     d"],
    ["<!-- a --> <!-- b", "           <!-- b"],
    ["` ~a~", "` XXX"],
    ["`a` ~b~ `c`", "`a` XXX `c`"],
    ["`a`~b~", "`a`XXX"],
    ["~a <!----> b~", "XXX       XXX"],
    ...unchanged("`<!-- a -->`", "`` ` ~a~ ``", "a <!-- b", "\\<!-- a -->"),
  ]);
});

t.test("in HTML only tags and comments hide, and an open comment runs to the end", async (t) => {
  table(t, masked("html"), [
    ["~a~ `<s>b</s>`", "~a~ `XXXXXXXX`"],
    ["a<!-- b\nc", "a      \n "],
  ]);
});

import t from "tap";
import { blockersIn, readBlockedBy } from "../../../lib/core/markdown/blocked-by.ts";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { blockedBySections } from "../../../lib/core/markdown/sections.ts";

const H = "## Blocked by\n\n";

const rules = {
  "the label and its dress": [
    ["⛔️ **Blocked by:** #4", [4]],
    [":no_entry: _Blocked by_ #4", [4]],
    ["## 🚧 Blocked by 🚧\n- #4", [4]],
    ["Blocked\u00a0by：#4\n\u3000Blocked\u2003by #5", [4, 5]],
    ["• Blocked by — #4", [4]],
    ["<b>Blocked by:</b> #4", [4]],
    ["1. Blocked by #4\n- [ ] Blocked by #5", [4, 5]],
    ["Parent: #1 | Blocked by: #4 | Blocks: #9", [4]],
    ["| a | b |\n|-|-|\n| Blocked by | #4 |\n| Parent | #1 |", [4]],
    ["| Ticket | Blocked by |\n|-|-|\n| #3 | #4 |", []],
    ["Unblocked by #4\nNot blocked by #5\nBlocked bypass #6\n`Blocked by #7`", []],
  ],
  "a section of one line": [
    ["## Blocked by #4\n- #9", [4]],
    ["## Blocked by other/repo#4\n- #9", []],
    ["Blocked by: #4. Blocks #9", [4]],
    ["Blocked by: #4 (blocks #9)", [4]],
    ["Blocked by: #4 (code blocks), #5", [4, 5]],
    ["Blocked by: —\nParent: #1", []],
    ["Blocked by: ~~#3~~\n- #9", []],
    ["Parent: #1\nBlocked by: #4\n---\n- #9", [4]],
  ],
  "a section that a label opens": [
    [`${H}#3\n\nAnd:\n\n1. #4\n\n#9`, [3, 4]],
    [`${H}#4\n\n---\n\n- #9`, [4]],
    [`${H}#4\n\n### Notes\n\n- #9`, [4]],
    [`${H}| issue |\n|-|\n| #4 |\n| #5 |\n\n#9`, [4, 5]],
    [`${H}#4\n\nSee #8\n\n- [ ] closes #9`, [4]],
    [`${H}- [x] ~~#3~~\n- [ ] **#4**\n- [ ] closes #9\n- #10`, [4]],
    [`${H}Blocked by:\n\n- #4\n- Blocked by\n- #5`, [4, 5]],
    [`${H}- #4\n\nBlocked by #5`, [4, 5]],
    ["Blocked by: <!-- list them -->\n#4\n\n#9", [4]],
    ["Blocked by:\n#4\n**Blocks:**\n- #9", [4]],
    [`${H}- #4\n  - Blocks: #9\n- #5`, [4, 5]],
    ["- Blocked by:\n- Related: #9", []],
    ["<details>\n<summary>Blocked by</summary>\n\n- #4\n\n</details>", [4]],
  ],
  none: [
    ["Blocked by: n/a, see #9", []],
    ["## Blocked by: nothing\n- #9", []],
    [`${H}_(NOTHING)_ since #8\n\n- #9`, []],
    [`${H}None\n\nBlocked by #4`, [4]],
    [`${H}- Blocked by: none (#8)\n  - #9\n- #4`, [4]],
    ["Blocked by: nonetheless #4", [4]],
    [`${H}#4 and\nnothing but #5`, [4, 5]],
  ],
  references: [
    ["Blocked by: `#4`, _#5_, gh-6, #7/#8, #09", [4, 5, 6, 7, 8, 9]],
    ["Blocked by: <https://git.example.com/ACME/shop/pull/4/files#diff-1>", [4]],
    ["Blocked by: https://github.com/acme/shop/issues/4#issuecomment-9.", [4]],
    ["Blocked by: https://github.com/acme/shopping/issues/4 https://github.com/acme/shop/wiki/5", []],
    ["Blocked by: [#9](https://github.com/acme/shop/issues/4), [#5](./05-tax.md)", [4, 5]],
    ["Blocked by: shop#4, &#35;, [notes](#5-notes), other/repo_#6", []],
    ["Blocked by: #0, #2147483648, #2147483647", [2147483647]],
  ],
  "hidden text": [
    ["Blocked by: ~#2~ <del>#3</del> #4 <!-- #5 -->", [4]],
    ["Blocked by: #4 (~2 days), #5 (~3 days)", [4, 5]],
    ["Blocked by: `~~` #4 `~~`, `<!--` #5 `-->`, \\~~#6", [4, 5, 6]],
    ["~~Blocked by: #3\nBlocked by: #4~~", []],
    ["Text <!--\nBlocked by: #4\n-->", []],
    ["<!--\nBlocked by: #4", []],
    ["<pre>\nBlocked by: #4\n</pre>", []],
    [`${H}<!-- #7 -->\n\n> - #8\n\n~~~\n#9\n~~~\n\n#4`, [4]],
    [`${H}- #4\n  > #8\n\n      #9`, [4]],
  ],
};

for (const [rule, examples] of Object.entries(rules)) {
  t.test(rule, async (t) => {
    for (const [body, expected] of examples) {
      t.strictSame(readBlockedBy(body, "acme/shop"), expected, JSON.stringify(body));
    }
  });
}

t.test("a reference quotes the line of its first mention", async (t) => {
  t.strictSame(blockersIn(parseDocument(`${H}  - #5 \n  - #4, #5\n`), "acme/shop").own, [
    { number: 4, line: 4, quote: "- #4, #5", onlyWhileOpen: false },
    { number: 5, line: 3, quote: "- #5", onlyWhileOpen: false },
  ]);
});

t.test("passages can be rewritten in place", async (t) => {
  const body =
    "\uFEFF**Blocked by:** 01-blocks.md · Blocks: 09\r\n## Blocked by (hard)\r\n- 02 ~~03~~ <!--x--> 04\r\n";
  t.strictSame(blockedBySections(parseDocument(body)), [
    { line: 1, offset: body.indexOf("01"), text: "01-blocks.md ·" },
    { line: 3, offset: body.indexOf("02"), text: `02${" ".repeat(17)}04` },
  ]);
});

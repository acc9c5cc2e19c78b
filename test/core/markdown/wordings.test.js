import t from "tap";
import { blockersIn, readBlockedBy } from "../../../lib/core/markdown/blocked-by.ts";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { REPO, table } from "../examples.js";

const named = (body) => readBlockedBy(body, REPO);
const all = (wanted, bodies) => bodies.map((body) => [body, wanted]);

t.test("each of the other words counts wherever Blocked by does", async (t) => {
  for (const words of ["Depends on", "Dependencies", "Blocked on", "Blockers", "Prerequisites"]) {
    table(
      t,
      named,
      all(
        [1],
        [
          `**${words}:** #1`,
          `${words} #1`,
          `## ${words}\n\n- #1\n\n## Notes\n\n- #9`,
          `\uFEFF### 🚧 ${words.toUpperCase()}\r\n\r\n- [ ] #1\r\n- [ ] closes #9\r\n`,
          `Some text\n${words.toLowerCase()}: the table from #1`,
          `**${words}**\n#1`,
          `Parent: #9 · ${words}: #1 · Blocks: #8`,
          `| a | b |\n|-|-|\n| ${words} | see #1 |`,
          `${words} (hard): #1`,
        ],
      ),
    );
    table(
      t,
      named,
      all([], [`${words}: none, see #9`, `> ${words}: #9`, `${words}: ~~#9~~`, `It ${words} #9`]),
    );
  }
  table(
    t,
    named,
    all(
      [1],
      [
        "depends_on: #1",
        "Depends-on: #1",
        "Depends upon #1",
        "Pre-requisite: #1",
        "Blocker - see #1",
        "Dependency: #1",
        "Depends on the table from #1",
        "## Dependencies and risks\n- #1",
        "Parent: none\ndepends on #1",
        "Text\n\ndepends on #1",
        "Text\nDepends on #1",
        "Dependencies: #1, related to #9",
      ],
    ),
  );
});

t.test("packages, and the words in a sentence, name nothing", async (t) => {
  table(
    t,
    named,
    all(
      [],
      [
        "## Dependencies\n\n- zod 3\n- lodash@4.17\n- https://example.com/docs#9",
        "Dependencies are pinned since #9",
        "Dependencies (see #9) are pinned",
        "Blockers and bugs go to #9",
        "Dependency-injection came with #9",
        "## Dependencies to remove\n- #9",
        "The rate that is charged\ndepends on #9 and its table.",
        "Update all the\ndependencies\n- #9",
        "Depends only on #9",
        "## Dependencies\nNo dependencies, unlike #9",
      ],
    ),
  );
});

t.test("what waits for this issue is no dependency of it", async (t) => {
  table(
    t,
    named,
    all(
      [1],
      [
        "## Dependencies\n- Depends on: #1\n- Required by: #9\n- Blocks #8",
        "## Dependencies\n- **Unblocks:**\n  - #9\n- #1",
        "## Dependencies\nNeeds #1. Blocks #9",
        "Depends on: #1 | Parent: #9",
        "## Dependencies\n- Parent table comes from #1",
      ],
    ),
  );
});

t.test("an issue counts only while open unless Blocked by names it too", async (t) => {
  const read = (body) =>
    blockersIn(parseDocument(body), REPO).own.map(({ number, line, onlyWhileOpen }) => [
      number,
      line,
      onlyWhileOpen,
    ]);
  table(t, read, [
    [
      "Depends on: #1 · Blocked by: #2",
      [
        [1, 1, true],
        [2, 1, false],
      ],
    ],
    ["Depends on: #1\nBlocked by: #1", [[1, 2, false]]],
    [
      "## Dependencies\n- Blocked by:\n  - #1\n- #2",
      [
        [1, 3, false],
        [2, 4, true],
      ],
    ],
    ["## Blocked by\n- Depends on #1", [[1, 2, false]]],
  ]);
});

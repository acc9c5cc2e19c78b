import t from "tap";
import { fingerprints, gradesOf, withinLimit } from "../../../lib/core/claims/grades.ts";
import { overwrittenEdit, restoredText, textOf, tickedTexts } from "../../../lib/core/claims/ticks.ts";
import { comment, issue, refusal, stored, subject, table } from "../examples.js";

t.test("a fingerprint follows a criterion's words and place, and not its repository's name", async (t) => {
  const one = (text, comment) => fingerprints([{ text, comment }])[0];
  const twins = fingerprints([{ text: "a" }, { text: "a" }]);
  t.equal(new Set([one("a"), one("b"), one("a", "u#c1"), one("a", "u#c2"), ...twins]).size, 6);
  t.equal(one("a", "old/name#c1"), one("a", "new/name#c1"));
  t.equal(fingerprints([{ text: "b" }, { text: "a" }])[1], one("a"));
});

t.test("fingerprints are stored, so they stay FNV-1a of the place and the words", async (t) => {
  const fnv = (text) =>
    [...text]
      .reduce((sum, c) => ((sum ^ BigInt(c.charCodeAt(0))) * 16777619n) % 2n ** 32n, 2166136261n)
      .toString(36);
  t.strictSame(
    fingerprints([{ text: "a" }, { text: "a" }, { text: "b", comment: "url#c1" }]),
    ["1/2  a", "2/2  a", "1/1 c1 b"].map(fnv),
  );
});

t.test("a grading names criteria from 1, each under one grade", async (t) => {
  t.strictSame(gradesOf({ met: [1, 1], unmet: [3], unverifiable: [2] }, [..."abcd"]), {
    a: "met",
    b: "unverifiable",
    c: "unmet",
  });
  const absent = (n, has) => [
    "invalid-input",
    `The Claim has no criterion ${n}`,
    `It has ${has} to grade, numbered from 1 as in the brief.`,
  ];
  table(t, ([grading, keys]) => refusal(() => gradesOf(grading, [...keys])), [
    [[{ met: [0] }, "a"], absent(0, "1 criterion")],
    [[{ met: [3] }, "ab"], absent(3, "2 criteria")],
    [
      [{ met: [1], unmet: [1] }, "a"],
      ["invalid-input", "Criterion 1 is graded both met and unmet", "Choose one."],
    ],
  ]);
});

t.test("only met criteria are ticked, where they were written", async (t) => {
  const comments = [comment("- [ ] c"), comment("🚧\r\n- [ ] d", undefined, "c2")];
  const {
    issue,
    reading: { criteria },
  } = subject({ body: "- [ ] a\n- [ ] b", comments });
  const grades = gradesOf({ met: [1, 4], unmet: [2], unverifiable: [3] }, fingerprints(criteria));
  t.strictSame(stored(tickedTexts(issue, criteria, grades)), [
    { body: "- [x] a\n- [ ] b" },
    { comment: "c2", body: "🚧\r\n- [x] d" },
  ]);
  const reworded = subject({ body: "- [ ] a, reworded" });
  t.strictSame(tickedTexts(reworded.issue, reworded.reading.criteria, grades), []);
});

t.test("an edit was overwritten only if it lies between what was read and what was written", async (t) => {
  table(t, (revisions) => overwrittenEdit(revisions.split(" "), "read", "wrote"), [
    ["wrote edit read first", "edit"],
    ["wrote read read", undefined],
    ["wrote wrote read", undefined],
    ["later edit read", undefined],
    ["wrote edit first", undefined],
  ]);
});

t.test("a lease has room for the grades of 500 criteria", async (t) => {
  table(t, withinLimit, [
    [
      { met: [1, 500, 501], unmet: [502] },
      { met: [1, 500], unmet: [] },
    ],
  ]);
});

t.test("an overwritten edit is put back, unless the text has changed again", async (t) => {
  const own = issue({ body: "body", comments: [comment("one"), comment("two", undefined, "c2")] });
  table(t, (id) => textOf(own, id), [
    [undefined, "body"],
    ["c2", "two"],
    ["gone", ""],
  ]);
  table(t, (written) => restoredText(own, written, "theirs"), [
    [{ body: "body" }, { body: "theirs" }],
    [
      { comment: "c2", body: "two" },
      { comment: "c2", body: "theirs" },
    ],
    [{ comment: "c1", body: "two" }, undefined],
  ]);
});

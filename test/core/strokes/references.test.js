import t from "tap";
import { OPS } from "../../../lib/core/strokes/ops.ts";
import { stepsOf } from "../../../lib/core/strokes/pacing.ts";
import {
  namedActions,
  PLACEHOLDER,
  referenceFields,
  referenceOf,
  reposTouched,
} from "../../../lib/core/strokes/references.ts";
import { refusal, table } from "../examples.js";

t.test("a reference is a number, a number elsewhere, or an earlier action's name", async (t) => {
  const names = namedActions([{}, { as: "spec" }]);
  t.strictSame([...names], [["spec", 1]]);
  table(t, (value) => referenceOf(value, names), [
    [12, { number: 12 }],
    ["a/b#12", { repo: "a/b", number: 12 }],
    ["$spec", { index: 1 }],
    ["$other", { index: -1 }],
  ]);
  t.strictSame("{{a-1}} {{ b }} {c}".match(PLACEHOLDER), ["{{a-1}}"]);
  table(t, (op) => referenceFields(OPS[op]), [
    ["sub_issue_add", ["issue", "subIssue"]],
    ["comment_edit", ["comment"]],
    ["issue_create", []],
  ]);
});

t.test("an action touches its repository, its references' and its destination", async (t) => {
  table(t, (actions) => reposTouched(actions, () => "A/Home"), [
    [
      [
        { op: "comment", issue: 1, body: "x/y#1" },
        { op: "comment", issue: "$spec" },
      ],
      ["a/home"],
    ],
    [[{ op: "transfer", repo: "a/own", issue: "a/from#12", to: "a/to" }], ["a/own", "a/from", "a/to"]],
    [[{ op: "transfer", issue: 1 }, { op: "unknown" }], ["a/home"]],
  ]);
});

t.test("an action's first request alone creates, and a list is sent entry by entry", async (t) => {
  const steps = stepsOf([
    { op: "pr_create", labels: ["a"] },
    { op: "labels_remove", labels: ["a", "b"] },
    { op: "pr_create" },
  ]);
  t.strictSame(
    steps.map(({ index, content, creates, each }) => [index, content, creates ?? each]),
    [
      [0, true, "pull-request"],
      [0, false, undefined],
      [1, false, "a"],
      [1, false, "b"],
      [2, true, "pull-request"],
    ],
  );
  t.strictSame(
    refusal(() => stepsOf([{ op: "merge" }])),
    ["invalid-input", 'Action 1 has the unknown op "merge"', "See the op reference."],
  );
});

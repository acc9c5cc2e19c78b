import t from "tap";
import { OPS } from "../../../lib/core/strokes/ops.ts";
import { sameText } from "../../../lib/core/words.ts";
import { expected, stored, table } from "../examples.js";

const named = (key, ...names) => names.map((name) => ({ [key]: name }));
const labelled = (...names) => ({ labels: named("name", ...names) });
const assigned = (...logins) => ({ assignees: named("login", ...logins) });

/** Asserts that `op`, sent with `values`, is shown done by each of `done` and by none of `undone`. */
function evidence(t, op, values, done, undone) {
  const { shows } = OPS[op].legs.at(-1).evidence;
  for (const shown of done) t.equal(shows(shown, values), true, `${op} is done: ${JSON.stringify(shown)}`);
  for (const shown of undone) t.equal(shows(shown, values), false, `${op} is not: ${JSON.stringify(shown)}`);
}

t.test("each op keeps its published fields and requests", async (t) => {
  t.strictSame(stored(OPS), JSON.parse(expected("ops.json")));
});

t.test("a text is the same whatever its line ends and outer space", async (t) => {
  table(t, ([a, b]) => sameText(a, b), [
    [["a\r\nb\n", " a\nb"], true],
    [[null, ""], true],
    [["a\r\nb", "ab"], false],
  ]);
});

t.test("an edit is done when every field that it gives is shown", async (t) => {
  evidence(t, "comment_edit", { body: "new" }, [{ body: "new\n" }], [{ body: "old" }]);
  const patched = { title: "a", body: "kept", state: "closed", state_reason: "duplicate" };
  evidence(
    t,
    "issue_patch",
    { title: "a", state: "closed" },
    [patched],
    [
      { ...patched, title: "b" },
      { ...patched, state: "open" },
    ],
  );
  evidence(
    t,
    "issue_patch",
    { state: "closed", stateReason: "duplicate" },
    [patched],
    [{ ...patched, state_reason: "completed" }],
  );
});

t.test("labels and assignees are done when all are there, or all gone", async (t) => {
  for (const op of ["labels_add", "pr_create"])
    evidence(t, op, { labels: ["a", "b"] }, [labelled("B", "A", "c")], [labelled("a"), {}]);
  evidence(t, "labels_remove", { each: "a" }, [labelled("b"), {}], [labelled("A")]);
  evidence(t, "assign", { assignees: ["a", "b"] }, [assigned("A", "b")], [assigned("a"), {}]);
  evidence(t, "unassign", { assignees: ["a", "b"] }, [assigned("c"), {}], [assigned("B")]);
});

t.test("a link is done when its other end is listed, or no longer is", async (t) => {
  const [linked, unlinked] = [[named("id", 1, 7)], [named("id", 1), []]];
  for (const [op, field] of [
    ["sub_issue", "subIssue"],
    ["blocked_by", "blocker"],
  ]) {
    evidence(t, `${op}_add`, { [`${field}.id`]: 7 }, linked, unlinked);
    evidence(t, `${op}_remove`, { [`${field}.id`]: 7 }, unlinked, linked);
  }
  evidence(t, "transfer", { to: "A/b" }, named("repository_url", "repos/a/B"), [
    ...named("repository_url", "repos/aa/b", "repos/a/b2"),
    {},
  ]);
});

t.test("a pull request shows its reviewers, draft state and auto-merge", async (t) => {
  const [people, teams] = [
    { requested_reviewers: named("login", "ann") },
    { requested_teams: named("slug", "core") },
  ];
  evidence(
    t,
    "pr_request_reviewers",
    { reviewers: ["ann"], teams: ["core"] },
    [{ ...people, ...teams }],
    [people, teams],
  );
  evidence(t, "pr_request_reviewers", { reviewers: ["ann"] }, [people], [{}]);
  evidence(t, "pr_ready", {}, [{ draft: false }], [{ draft: true }]);
  evidence(t, "pr_draft", {}, [{ draft: true }], [{ draft: false }]);
  evidence(t, "automerge_enable", {}, [{ auto_merge: {} }, { merged: true }], [{ auto_merge: null }]);
  evidence(t, "automerge_disable", {}, [{ auto_merge: null }], [{ auto_merge: {} }]);
});

t.test("what GitHub silently left out is named", async (t) => {
  const values = { labels: ["a", "b"], assignees: ["ann", "eve"] };
  table(t, (op) => OPS[op].legs[0].ignored({ ...labelled("a"), ...assigned("ann") }, values), [
    ["issue_create", ["label b", "assignee eve"]],
    ["assign", ["assignee eve"]],
    ["unassign", ["the removal of ann"]],
  ]);
});

t.test("a reason for closing that GitHub did not take is named", async (t) => {
  table(
    t,
    ([kept, stateReason]) => OPS.issue_patch.legs[0].ignored({ state_reason: kept }, { stateReason }),
    [
      [["completed", "duplicate"], ["the reason duplicate"]],
      [["duplicate", "duplicate"], []],
      [[null, "duplicate"], []],
      [["completed"], []],
    ],
  );
});

import t from "tap";
import { isContentCreating } from "../../../lib/core/strokes/op.ts";
import { OPS } from "../../../lib/core/strokes/ops.ts";
import { strokePacing } from "../../../lib/core/strokes/pacing.ts";
import { throws } from "../../support/match.js";

const creates = (n) => Array(n).fill({ op: "issue_create", title: "x" });
const label = { op: "labels_add", issue: 1, labels: ["a"] };
const pacing = (...actions) => strokePacing({ actions: actions.flat() });

t.test("the content-creating set is derived from the rows", async (t) => {
  const row = (route, send, more) => isContentCreating({ legs: [{ route, send }], ...more });
  t.ok(row("POST /releases", { body: "notes" }), "a POST with a body");
  t.ok(row("mutation createDiscussion", { title: "name" }), "a mutation with a title");
  t.notOk(row("PATCH /releases/1", { body: "notes" }), "an edit");
  t.notOk(row("POST /pins", { ids: "ids" }), "a POST without prose");
  t.ok(row("mutation cloneIssue", {}, { creates: "issue" }), "it creates an issue");
  t.ok(row("PUT /move", {}, { moves: "issue" }), "it moves an issue");
  t.notOk(
    isContentCreating({ legs: [{ route: "PUT /a" }, { route: "POST /b", send: { body: "b" } }] }),
    "a later leg",
  );

  const own = { release: { legs: [{ route: "POST /releases", send: { body: "notes" } }] } };
  t.has(strokePacing({ actions: Array(5).fill({ op: "release" }) }, undefined, own), { pacingMs: 120_000 });
  t.equal(Object.keys(OPS).length, 22);
  t.same(
    Object.keys(OPS).filter((name) => isContentCreating(OPS[name])),
    ["comment", "issue_create", "transfer", "pr_create"],
  );
});

t.test("a batch runs from the first write through the last content-creating one", async (t) => {
  t.same(pacing(creates(5)), {
    contentCreating: 5,
    writes: 5,
    batchWrites: 5,
    pacingMs: 120_000,
    budgetMs: 300_000,
    fits: true,
  });
  t.has(pacing(creates(4), label, label), { writes: 6, batchWrites: 0, pacingMs: 0 });
  t.has(pacing(label, creates(5), label), { writes: 7, batchWrites: 6, pacingMs: 150_000 });
  t.has(pacing({ op: "pr_create", labels: ["a"] }, creates(4)), { writes: 6, batchWrites: 6 });
  t.has(pacing({ op: "pr_create", labels: [] }, { op: "labels_remove", labels: ["a", "b"] }), { writes: 3 });
  t.has(
    pacing(
      Array(5)
        .fill([{ op: "pr_ready" }, { op: "automerge_enable" }])
        .flat(),
    ),
    { contentCreating: 0, pacingMs: 0 },
  );
  t.has(pacing(Array(5).fill({ op: "transfer" })), { batchWrites: 5 });
  t.same(
    [11, 12].map((n) => pacing(creates(n)).fits),
    [true, false],
  );
  throws(t, () => pacing({ op: "constructor" }), { code: "invalid-input" });
});

import t from "tap";
import { CONVENTIONS_PATH, conventions } from "../../../lib/core/tickets/conventions.ts";
import { LABELS } from "../../../lib/core/tickets/labels.ts";
import { matches } from "../../support/match.js";
import { expected, labels } from "../examples.js";

t.test("the conventions use the repository's own names for the labels", async (t) => {
  t.equal(CONVENTIONS_PATH, "docs/agents/pipeline-conventions.md");
  t.equal(conventions({ ...labels, "ready-for-agent": "go" }), expected("conventions.md"));
});

t.test("each label has a colour that GitHub takes", async (t) => {
  for (const { color } of Object.values(LABELS)) matches(t, color, /^[\da-f]{6}$/);
});

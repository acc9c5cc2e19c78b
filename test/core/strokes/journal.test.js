import t from "tap";
import { completed, furthest, isBegun, STATUSES, statusesOf } from "../../../lib/core/strokes/journal.ts";
import { table } from "../examples.js";

const journal = (done, more) => ({ digest: "d", done, items: {}, ...more });

t.test("a step is recorded once, with what it made", async (t) => {
  const sent = journal(1, { sentAt: 5, items: { 0: "a" } });
  t.strictSame(completed(sent, 1, 3, "b"), journal(2, { items: { 0: "a", 3: "b" } }));
  t.strictSame(completed(sent, 1, 3), journal(2, { items: { 0: "a" } }));
  t.equal(completed(sent, 0, 0, "b"), sent);
});

t.test("a Stroke has begun once a step is done or sent", async (t) => {
  table(t, isBegun, [
    [null, false],
    [journal(0), false],
    [journal(1), true],
    [journal(0, { sentAt: 0 }), true],
  ]);
});

t.test("GitHub's evidence wins only where it is further along the same Stroke", async (t) => {
  const seen = journal(2, { items: { 0: "seen", 1: "seen" } });
  table(t, (stored) => furthest(stored, seen), [
    [null, seen],
    [journal(0, { digest: "other" }), seen],
    [journal(1, { items: { 0: "stored" } }), journal(2, { items: { 0: "stored", 1: "seen" } })],
    [journal(2), journal(2)],
    [journal(1, { digest: "other" }), journal(1, { digest: "other" })],
  ]);
});

t.test("each action is reported by where the Stroke stopped", async (t) => {
  const steps = [0, 1, 1, 2].map((index) => ({ index }));
  table(
    t,
    ({ done, failed = false, sentAt }) =>
      statusesOf(steps, journal(done, { sentAt }), new Set([1, 2]), failed),
    [
      [{ done: 4 }, ["already-done", "done", "done"]],
      [{ done: 0 }, ["not-run", "not-run", "not-run"]],
      [{ done: 1 }, ["already-done", "not-run", "not-run"]],
      [{ done: 1, failed: true }, ["already-done", "failed", "not-run"]],
      [{ done: 2 }, ["already-done", "failed", "not-run"]],
      [{ done: 1, failed: true, sentAt: 0 }, ["already-done", "unconfirmed", "not-run"]],
    ],
  );
  t.strictSame(STATUSES, ["done", "already-done", "failed", "unconfirmed", "not-run"]);
});

import t from "tap";
import { chooseWorktree, undelivered } from "../../../lib/core/run/worktree.ts";

t.test("a Job continues what a Run left, and nothing else", async (t) => {
  const choice = (state) => chooseWorktree("b", { pushed: false, ...state });
  const held = (ours, present) => choice({ holder: { folder: "/w", ours, present }, tip: "a" });
  const refusal = (why) => ({ type: "refuse", why });
  t.strictSame(choice({}), { type: "add", from: "base" });
  t.strictSame(choice({ pushed: true, leftAt: "a" }), { type: "add", from: "remote" });
  t.strictSame(choice({ tip: "a", leftAt: "a" }), { type: "add", from: "local" });
  t.strictSame(held(true, true), { type: "resume", folder: "/w" });
  t.strictSame(held(true, false), { type: "add", from: "local" });
  for (const [present, fix] of [
    [true, "Switch that folder to another branch"],
    [false, 'Run "git worktree prune"'],
  ])
    t.strictSame(
      held(false, present),
      refusal(`b is checked out in /w, which no Run made. ${fix}, then rename or delete the local branch.`),
    );
  for (const leftAt of [undefined, "older"])
    t.strictSame(
      choice({ tip: "a", leftAt }),
      refusal(
        "the local branch b was made or changed outside a Run. Push what the agent should have, then rename or delete it.",
      ),
    );
});

t.test("a delivery has nothing unpushed, and one that is checked is the very commit", async (t) => {
  const why = "the worktree differs from the pull request: commit and push everything";
  t.equal(undelivered({ same: true, unpushed: false }, true), undefined);
  t.equal(undelivered({ same: false, unpushed: false }, true), why);
  t.equal(undelivered({ same: false, unpushed: false }, false), undefined);
  t.equal(undelivered({ same: false, unpushed: true }, false), why);
});

import t from "tap";
import { landingStep } from "../../../lib/core/claims/landing.ts";
import { table } from "../examples.js";

const green = {
  state: "open",
  draft: false,
  sha: "a",
  checks: "success",
  merge: "possible",
  autoMerge: false,
};
const landing = {
  sha: "a",
  readyFor: 0,
  settle: 100,
  overdue: false,
  refused: false,
  autoMergeAllowed: false,
};
const next = ([pull, more]) =>
  Object.values(landingStep({ ...green, ...pull }, { ...landing, ...more })).join(": ");

t.test("a landing ends with its pull request, or with a fault in it", async (t) => {
  table(t, next, [
    [[{ state: "merged" }], "done"],
    [[{ state: "closed" }], "closed"],
    [[{ sha: "b" }], "fail: a commit was pushed to its pull request after the work was checked"],
    [[{ merge: "conflict" }], "fail: its pull request conflicts with the base branch"],
    [[{ checks: "failure" }], "fail: the checks of its pull request failed"],
    [[{ merge: "behind" }], "fail: its pull request must be brought up to date with the base branch"],
    [[{}, { overdue: true }], "leave: GitHub would not merge it, as when a review is required"],
    [[{ checks: "pending" }, { overdue: true }], "leave: its checks did not finish in time"],
  ]);
});

t.test("nothing merges until it is ready and green, or has had time to show checks", async (t) => {
  table(t, next, [
    [[{ draft: true }], "mark-ready"],
    [[{ checks: "pending" }, { readyFor: 100 }], "wait"],
    [[{ checks: "none" }, { readyFor: 99 }], "wait"],
    [[{ checks: "none" }, { readyFor: 100 }], "merge"],
    [[{ merge: "unknown" }, { autoMergeAllowed: true }], "wait"],
    [[{ autoMerge: true }], "wait"],
  ]);
});

t.test("auto-merge is only for what a plain merge cannot do", async (t) => {
  table(t, next, [
    [[{}, { autoMergeAllowed: true }], "merge"],
    [[{}, { autoMergeAllowed: true, refused: true }], "auto-merge"],
    [[{ merge: "blocked" }, { autoMergeAllowed: true }], "auto-merge"],
    [[{}, { refused: true }], "merge"],
    [[{ merge: "blocked" }], "wait"],
  ]);
});

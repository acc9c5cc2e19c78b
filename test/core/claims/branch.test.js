import t from "tap";
import { branchFor } from "../../../lib/core/claims/branch.ts";

const entry = { repo: "a/b", number: 1, lease: { login: "me", since: 5000 } };
const pull = (number, state, more) => ({
  repo: "a/b",
  number,
  state,
  author: "me",
  branch: "fix",
  closedAt: state === "open" ? undefined : 0,
  ...more,
});
const found = (pulls, reopened = false) => branchFor(entry, { pulls, reopened, defaultBranch: "main" });

t.test("a Claim follows its open pull request, but never onto the default branch", async (t) => {
  t.strictSame(found([pull(2, "closed"), pull(3, "open")], true), { branch: "fix", pull: 3 });
  t.strictSame(found([pull(3, "open", { branch: "main" })]), { branch: "fleetgate/1", pull: 3 });
});

t.test("work that has ended keeps its branch", async (t) => {
  t.strictSame(found([], true), { branch: "fleetgate/1-reopened" });
  t.strictSame(found([pull(4, "merged"), pull(2, "closed")], true), { branch: "fleetgate/1-after-4" });
  t.strictSame(found([pull(2, "closed", { closedAt: 9000 })]), { branch: "fleetgate/1-after-2" });
  for (const branch of ["fleetgate/1", "fleetgate/1-after-2"])
    t.strictSame(found([pull(3, "closed", { author: "other", branch })]), { branch: "fleetgate/1-after-3" });
});

t.test("other people's pull requests change nothing", async (t) => {
  const others = [
    pull(2, "closed", { author: "other", branch: "fleetgate/12" }),
    pull(3, "open", { author: "other", branch: "fleetgate/1" }),
    pull(4, "closed", { repo: "c/d" }),
  ];
  t.strictSame(found(others), { branch: "fleetgate/1" });
});

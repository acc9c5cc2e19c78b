import t from "tap";
import {
  canonicalLogin,
  hasName,
  isListed,
  MAX_ISSUE_NUMBER,
  REPO_PATTERN,
  refOf,
  renamed,
} from "../../lib/core/names.ts";
import { refusal, table } from "./examples.js";

t.test("a repository is OWNER/REPO, and never a path that climbs", async (t) => {
  for (const name of ["acme/shop", "a-b/c.d_e", "a/.github", "a/..b", "a/b.."])
    t.ok(REPO_PATTERN.test(name), name);
  for (const name of ["acme", "a/b/c", " a/b", "a/b ", "a/.", "a/..", "/b"])
    t.notOk(REPO_PATTERN.test(name), name);
  t.equal(MAX_ISSUE_NUMBER, 2_147_483_647);
});

t.test("a login has one spelling, and an App is never the user of its name", async (t) => {
  table(t, canonicalLogin, [
    ["@Ann", "ann"],
    ["a@b", "a@b"],
    ["app/CI", "ci[bot]"],
    ["my-app/ci", "my-app/ci"],
    ["ci[bot]", "ci[bot]"],
  ]);
});

t.test("a list holds a login by name, as @me or as everyone", async (t) => {
  table(t, (logins) => isListed(logins, "ann", "Ann"), [
    [["bob", "@ANN"], true],
    [["@me"], true],
    [["*"], true],
    [["bob"], false],
    [[], false],
  ]);
  t.notOk(isListed(["@me"], "bob", "ann"));
  t.ok(hasName(["a", "Bug"], "bUG"));
});

t.test("a reference names its repository only away from home", async (t) => {
  table(t, (repo) => refOf({ repo, number: 3 }, "acme/shop"), [
    ["Acme/Shop", "#3"],
    ["acme/api", "acme/api#3"],
  ]);
});

t.test("an old name is refused with the new one", async (t) => {
  t.strictSame(
    refusal(() => {
      throw renamed("a/old", "a/new");
    }),
    ["no-repository", "a/old is now a/new", "Write a/new in --repo and in the config."],
  );
});

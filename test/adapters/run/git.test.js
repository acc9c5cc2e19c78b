import { join } from "node:path";
import t from "tap";
import { createGit } from "../../../lib/adapters/run/git.ts";
import { git } from "../../support/checkout.js";
import { scratch } from "../../support/world.js";

t.test("no variable that git says locates a repository reaches a Run's git", async (t) => {
  const cwd = scratch();
  git(cwd, "init");
  const locating = git(cwd, "rev-parse", "--local-env-vars")
    .split("\n")
    .filter((name) => !name.startsWith("GIT_CONFIG_"));
  const elsewhere = join(scratch(), "elsewhere");
  const env = { PATH: process.env.PATH, ...Object.fromEntries(locating.map((name) => [name, elsewhere])) };
  const seen = await createGit({ cwd, env: { ...env, KEPT: "yes" } })(cwd, "-c", "alias.env=!env", "env");
  t.same(
    seen.split("\n").filter((line) => line.endsWith(elsewhere) || line.startsWith("KEPT=")),
    ["KEPT=yes"],
  );
});

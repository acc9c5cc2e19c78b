import { spawnSync } from "node:child_process";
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

t.test("a git that is not installed keeps no process alive", async (t) => {
  const module = new URL("../../../lib/adapters/run/git.ts", import.meta.url);
  const program = `import { createGit } from "${module}";
    await createGit({ env: { PATH: ${JSON.stringify(scratch())} } })(".", "status").catch(({ code }) => console.log(code));`;
  const args = ["--import=tsx", "--input-type=module", "-e", program];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8", timeout: 60_000 });
  t.same([status, stdout], [0, "ENOENT\n"]);
});

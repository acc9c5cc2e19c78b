// Installs fleetgate as a stranger would, outside the checkout, and uses it. Needs the registry. Prints TAP.
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import t from "tap";
import { git } from "../test/support/checkout.js";
import { serveWorld, start } from "../test/support/cli.js";
import { matches } from "../test/support/match.js";
import { DENO } from "../test/support/programs.js";
import { scratch } from "../test/support/world.js";

t.setTimeout(20 * 60_000);

const PROGRAM = `import { createFleet } from "fleetgate";
console.log(JSON.stringify(await createFleet().frontier()));`;

/** What the manual says that the library needs. */
const PERMISSIONS = "--allow-net --allow-env --allow-read --allow-write --allow-sys=homedir,hostname".split(
  " ",
);

const bin = (name) => resolve("node_modules/.bin", name);

async function passes(t, command, args, options) {
  const { status, stdout, stderr } = await start(
    command,
    args,
    options ?? { env: { ...process.env, NO_COLOR: "1" } },
  );
  t.equal(status, 0, [command.replace(/.*\//, ""), ...args.slice(0, 2)].join(" "), { stdout, stderr });
  return stdout;
}

async function installAndUse(t, source) {
  const { host, ticket } = await serveWorld(t);
  ticket();
  const { cwd, env } = host();
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  writeFileSync(join(cwd, "program.js"), PROGRAM);
  await passes(t, "npm", ["install", "--engine-strict", source], { cwd });
  t.notOk(existsSync(join(cwd, "node_modules/graphql")), "the sandbox's packages stay optional");

  const cli = join(cwd, "node_modules/.bin/fleetgate");
  for (const [command, ...args] of [
    [cli, "frontier", "--json"],
    [process.execPath, "program.js"],
    [DENO, "run", ...PERMISSIONS, "program.js"],
  ]) {
    matches(t, JSON.parse(await passes(t, command, args, { cwd, env })), { frontier: [{ number: 1 }] });
  }
  matches(t, await start(cli, ["demo"], { cwd, env }), { status: 3, stderr: /npm install graphql/ });
}

await t.test("from npm pack", async (t) => {
  const folder = scratch();
  const tarball = join(
    folder,
    (await passes(t, "npm", ["pack", "--silent", "--pack-destination", folder])).trim(),
  );
  await passes(t, bin("publint"), ["--strict", tarball]);
  await passes(t, bin("attw"), ["--profile", "esm-only", tarball]);
  await installAndUse(t, tarball);
});

await t.test("from a git URL", async (t) => {
  // The working tree, so that uncommitted work is what is checked.
  const clone = scratch();
  for (const path of git(".", "ls-files", "--cached", "--others", "--exclude-standard")
    .split("\n")
    .filter(existsSync)) {
    mkdirSync(join(clone, path, ".."), { recursive: true });
    cpSync(path, join(clone, path));
  }
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Snapshot"]]) git(clone, ...args);
  await installAndUse(t, `git+file://${clone}`);
});

await t.test("on Deno, from source", async (t) => {
  await passes(t, DENO, ["check", "mod.ts", "cli.ts", "lib/sandbox/mod.ts"]);
  await passes(t, DENO, ["publish", "--dry-run", "--allow-dirty"]);
});

// Installs fleetgate as a stranger would, outside the checkout, and uses it. Needs the registry. Prints TAP.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import t from "tap";
import { git } from "../test/support/checkout.js";
import { serveWorld, start } from "../test/support/cli.js";
import { matches } from "../test/support/match.js";
import { DENO } from "../test/support/programs.js";
import { scratch } from "../test/support/world.js";

t.setTimeout(20 * 60_000);
// The installs spend much of their time waiting for the registry and the disk.
t.jobs = 3;

const MOST_PACKAGES = 25;
const MOST_BYTES = 20e6;

const PROGRAM = `import { createFleet } from "fleetgate";
console.log(JSON.stringify(await createFleet().frontier()));`;

/** If a type that this needs were missing, it would be `any`, and the error would not come. */
const TYPED_PROGRAM = `import { createFleet } from "fleetgate";
import { createSandbox } from "fleetgate/sandbox";
const { frontier } = await createFleet({ fetch: createSandbox().fetch }).frontier();
// @ts-expect-error
frontier[0].number.toUpperCase();`;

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

/** Checks what an install has put in `modules`. A file counts as its length or its room on the disk, whichever is more. */
function checkSize(t, modules) {
  const packages = Object.keys(
    JSON.parse(readFileSync(join(modules, ".package-lock.json"), "utf8")).packages,
  );
  t.ok(packages.length <= MOST_PACKAGES, `${packages.length} packages, of at most ${MOST_PACKAGES}`, {
    packages,
  });
  const files = readdirSync(modules, { recursive: true }).map((path) => statSync(join(modules, path)));
  const bytes = files.reduce((sum, { size, blocks }) => sum + Math.max(size, blocks * 512), 0);
  t.ok(bytes <= MOST_BYTES, `${(bytes / 1e6).toFixed(1)} MB, of at most ${MOST_BYTES / 1e6}`);
}

/** Compiles a program in `cwd` with the installed declarations checked too, and only Node's types beside them. */
async function checkTypes(t, cwd) {
  writeFileSync(join(cwd, "typed.ts"), TYPED_PROGRAM);
  const flags = "--noEmit --strict --module nodenext --lib es2023 --skipDefaultLibCheck".split(" ");
  await passes(t, bin("tsc"), [...flags, "typed.ts", realpathSync("node_modules/@types/node/index.d.ts")], {
    cwd,
  });
}

/** Installs `source` in a new project, uses it there, and returns the project's folder. */
async function installAndUse(t, source) {
  const { host, ticket } = await serveWorld(t);
  ticket();
  const { cwd, env } = host();
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  writeFileSync(join(cwd, "program.js"), PROGRAM);
  await passes(t, "npm", ["install", "--engine-strict", "--prefer-offline", "--no-audit", source], { cwd });
  checkSize(t, join(cwd, "node_modules"));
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
  return cwd;
}

t.test("from npm pack", async (t) => {
  const folder = scratch();
  const tarball = join(
    folder,
    (await passes(t, "npm", ["pack", "--silent", "--pack-destination", folder])).trim(),
  );
  await passes(t, bin("publint"), ["--strict", tarball]);
  await passes(t, bin("attw"), ["--profile", "esm-only", tarball]);
  const cwd = await installAndUse(t, tarball);
  await checkTypes(t, cwd);
  const licences = readFileSync(join(cwd, "node_modules/fleetgate/dist/THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of ["commander", "@redis/client", "ajv", "fast-uri"]) {
    t.ok(licences.includes(`\n${name} `), `the licence of ${name} is there`);
  }
});

t.test("from a git URL", async (t) => {
  // The working tree, so that uncommitted work is what is checked.
  const clone = scratch();
  for (const path of git(".", "ls-files", "--cached", "--others", "--exclude-standard")
    .split("\n")
    .filter(existsSync)) {
    mkdirSync(join(clone, path, ".."), { recursive: true });
    cpSync(path, join(clone, path));
  }
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Snapshot"]]) git(clone, ...args);
  const cwd = await installAndUse(t, `git+file://${clone}`);
  t.ok(existsSync(join(cwd, "node_modules/fleetgate/dist/types/mod.d.ts")), "the types are built");
});

t.test("on Deno, from source", async (t) => {
  // This checks the types of every export too.
  await passes(t, DENO, ["publish", "--dry-run", "--allow-dirty"]);
});

// Bundles the library into dist/ and the CLI into dist/bin/. docs/performance.md says what each choice here saves.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, transform } from "esbuild";
import { licences } from "./licences.js";

const { peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** Packages are taken in, since finding and loading their hundreds of files would be most of a start. */
const common = {
  bundle: true,
  splitting: true,
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
  external: [
    // undici stays a dependency so that its security fixes reach users without a new build.
    "undici",
    ...Object.keys(peerDependencies),
    // An optional native package of the Redis client, for a command that fleetgate never sends.
    "@node-rs/xxhash",
  ],
};

const library = () =>
  build({
    ...common,
    entryPoints: { mod: "mod.ts", sandbox: "lib/sandbox/mod.ts", demo: "lib/sandbox/demo.ts" },
    // The CommonJS packages among them require built-in modules.
    banner: { js: "const require = process.getBuiltinModule;" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
  });

/** The demo needs the sandbox's optional packages, one of which is only an ES module, so it comes from the library. */
const DEMO = "../demo.js";

/** Modules that are built apart, so that each starts from one file and not from many shared chunks. */
const APART = { "main.ts": "./main.js", "quick.ts": "./quick.js", "demo.ts": DEMO };
const apart = {
  name: "apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /(cli\/(main|quick)|sandbox\/demo)\.ts$/ }, ({ kind, path }) =>
      kind === "dynamic-import" ? { path: APART[basename(path)], external: true } : undefined,
    ),
};

/** The CLI is split by command, and is CommonJS, which Node starts sooner. esbuild does each, but not both in one pass. */
async function cli([name, entry]) {
  const result = await build({
    ...common,
    entryPoints: { [name]: entry },
    plugins: [apart],
    outdir: "dist/bin",
    write: false,
  });
  const convert = async ({ path, text }) => {
    const { imports } = result.metafile.outputs[`dist/bin/${basename(path)}`];
    const { code } = await transform(text, {
      format: "cjs",
      target: common.target,
      minify: true,
      // `import()` would start Node's loader of ES modules, so it becomes `require()` wherever it can.
      supported: { "dynamic-import": imports.some(({ path }) => path === DEMO) },
    });
    writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  };
  await Promise.all(result.outputFiles.map(convert));
  return result;
}

for (const folder of ["dist/chunks", "dist/bin"]) rmSync(folder, { recursive: true, force: true });
mkdirSync("dist/bin", { recursive: true });
writeFileSync("dist/bin/package.json", '{ "type": "commonjs" }\n');
const entries = { fleetgate: "cli.ts", quick: "lib/cli/quick.ts", main: "lib/cli/main.ts" };
const results = await Promise.all([library(), ...Object.entries(entries).map(cli)]);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences(results.map(({ metafile }) => metafile)));

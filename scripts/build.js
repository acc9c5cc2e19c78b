import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, transform } from "esbuild";

const common = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

/** The library leaves its dependencies to the package manager. */
const library = () =>
  build({
    ...common,
    entryPoints: { mod: "mod.ts", sandbox: "lib/sandbox/mod.ts", demo: "lib/sandbox/demo.ts" },
    packages: "external",
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
  });

/** Modules that are built apart. The demo needs the sandbox's optional packages, so it comes from the library. */
const APART = { "main.ts": "./main.js", "quick.ts": "./quick.js", "demo.ts": "../demo.js" };
const apart = {
  name: "apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /(cli\/(main|quick)|sandbox\/demo)\.ts$/ }, ({ kind, path }) =>
      kind === "dynamic-import" ? { path: APART[basename(path)], external: true } : undefined,
    ),
};

/** esbuild would copy each built-in module for its default import, at every start. */
const BUILT_IN = /\bimport (\w+) from ("node:[\w/]+");/g;

/**
 * The CLI takes its dependencies in, since finding and loading hundreds of files would be most of its running time.
 * It is split by command, and is CommonJS, which Node starts sooner. esbuild does each, but not both in one pass.
 */
async function cli([name, entry]) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: { [name]: entry },
    external: ["undici", "@redis/client"],
    plugins: [apart],
    outdir: "dist/bin",
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const required = text
      .replace(BUILT_IN, "var $1 = require($2);")
      .replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "Promise.resolve(require($1))");
    const { code } = await transform(required, { format: "cjs", target: common.target, minify: true });
    writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
}

for (const folder of ["dist/chunks", "dist/bin"]) rmSync(folder, { recursive: true, force: true });
mkdirSync("dist/bin", { recursive: true });
writeFileSync("dist/bin/package.json", '{ "type": "commonjs" }\n');
const entries = { fleetgate: "cli.ts", quick: "lib/cli/quick.ts", main: "lib/cli/main.ts" };
await Promise.all([library(), ...Object.entries(entries).map(cli)]);

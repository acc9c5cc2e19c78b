import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { build, transform } from "esbuild";

/** Dependencies are taken in, since finding and loading their hundreds of files would be most of a start. */
const common = {
  bundle: true,
  splitting: true,
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
  // These are large, and loaded only by those who need them.
  external: ["undici", "@redis/client", "graphql", "@octokit/graphql-schema"],
};

const library = () =>
  build({
    ...common,
    entryPoints: { mod: "mod.ts", sandbox: "lib/sandbox/mod.ts", demo: "lib/sandbox/demo.ts" },
    // Those of them that are CommonJS require built-in modules.
    banner: { js: "const require = process.getBuiltinModule;" },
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

/** The CLI is split by command, and is CommonJS, which Node starts sooner. esbuild does each, but not both in one pass. */
async function cli([name, entry]) {
  const result = await build({
    ...common,
    entryPoints: { [name]: entry },
    plugins: [apart],
    outdir: "dist/bin",
    write: false,
  });
  for (const { path, text } of result.outputFiles) {
    const required = text
      .replace(BUILT_IN, "var $1 = require($2);")
      .replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "Promise.resolve(require($1))");
    const { code } = await transform(required, { format: "cjs", target: common.target, minify: true });
    writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
  return result;
}

/** The licence of each package that `results` took code from. */
function licences(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `${name} ${version}\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : license}\n`;
  });
}

for (const folder of ["dist/chunks", "dist/bin"]) rmSync(folder, { recursive: true, force: true });
mkdirSync("dist/bin", { recursive: true });
writeFileSync("dist/bin/package.json", '{ "type": "commonjs" }\n');
const entries = { fleetgate: "cli.ts", quick: "lib/cli/quick.ts", main: "lib/cli/main.ts" };
const results = await Promise.all([library(), ...Object.entries(entries).map(cli)]);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licences(results).join("\n---\n\n"));

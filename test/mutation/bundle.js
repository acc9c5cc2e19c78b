// Runs in Stryker's sandbox: bundles each core test with the instrumented source that it imports.
import { readdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const files = readdirSync("test/core", { recursive: true }).filter((name) => name.endsWith(".test.js"));
const { outputFiles, metafile } = await build({
  entryPoints: files.map((name) => `test/core/${name}`),
  outdir: "bundles",
  bundle: true,
  packages: "external",
  platform: "node",
  format: "cjs",
  define: { "import.meta.url": "testUrl" },
  metafile: true,
  write: false,
});
const bundles = Object.values(metafile.outputs).map(({ entryPoint, imports }, i) => ({
  file: entryPoint,
  packages: imports.map(({ path }) => path),
  code: outputFiles[i].text,
}));
writeFileSync("bundles.json", JSON.stringify(bundles));

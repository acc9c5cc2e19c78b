// Runs in Stryker's sandbox: bundles each core test with the instrumented source that it imports.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** Parses the largest texts there can be, for many seconds: too long to repeat for each mutant. */
const SLOW = join("markdown", "limits.test.js");

const files = readdirSync("test/core", { recursive: true }).filter(
  (name) => name.endsWith(".test.js") && name !== SLOW,
);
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

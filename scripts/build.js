import { rmSync } from "node:fs";
import { build } from "esbuild";

const common = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

rmSync("dist/chunks", { recursive: true, force: true });
rmSync("dist/bin", { recursive: true, force: true });

await Promise.all([
  // The library leaves its dependencies to the package manager.
  build({
    ...common,
    entryPoints: { mod: "mod.ts", sandbox: "lib/sandbox/mod.ts" },
    packages: "external",
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
  }),
  // The CLI takes them in: finding and loading hundreds of files would be most of its running time.
  build({
    ...common,
    entryPoints: { fleetgate: "cli.ts" },
    external: ["graphql", "@octokit/graphql-schema", "undici", "@redis/client"],
    outdir: "dist/bin",
    minify: true,
    banner: {
      js: 'import { createRequire as $require } from "node:module"; const require = $require(import.meta.url);',
    },
  }),
]);

// Bundles the worker with the product's source, which runs faster than through tsx and can be patched on the way.
import { accessSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const ROOT = here("../../");

/** The two files of the product that need a disk or a socket. */
const STAND_INS = {
  [join(ROOT, "lib/adapters/stores/file.ts")]: here("stand-ins/file-store.js"),
  [join(ROOT, "lib/adapters/proxy/open.ts")]: here("stand-ins/open-proxy.js"),
};

/** A patched file's text. Throws if the source has moved on, so that no patch can quietly do nothing. */
export function patched(file, patches) {
  return patches
    .filter((patch) => patch.file === file)
    .reduce(
      (text, { from, to }) => {
        if (text.split(from).length !== 2) throw new Error(`${file} must hold this exactly once: ${from}`);
        return text.replace(from, () => to);
      },
      readFileSync(join(ROOT, file), "utf8"),
    );
}

/** Writes the worker to `outfile`. Each patch is `{ file, from, to }`. */
export async function bundle(outfile, patches = []) {
  // A file that has moved would otherwise be bundled as it is.
  for (const path of Object.keys(STAND_INS)) accessSync(path);
  const texts = new Map(patches.map(({ file }) => [join(ROOT, file), patched(file, patches)]));
  function setup({ onLoad, onResolve }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (STAND_INS[path]) return { contents: `export * from ${JSON.stringify(STAND_INS[path])};` };
      return texts.has(path) ? { contents: texts.get(path), loader: "ts" } : undefined;
    });
    // The first reads files beside itself, and the others are never loaded.
    onResolve({ filter: /^(@octokit\/graphql-schema|undici|@redis\/client)$/ }, ({ path }) => ({
      path: import.meta.resolve(path),
      external: true,
    }));
  }
  await build({
    entryPoints: [here("worker.js")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    logLevel: "warning",
    // Outside production, graphql checks each value for a second copy of itself.
    define: { "process.env.NODE_ENV": '"production"', "globalThis.process.env.NODE_ENV": '"production"' },
    banner: { js: "const require = process.getBuiltinModule;" },
    plugins: [{ name: "simulation", setup }],
  });
}

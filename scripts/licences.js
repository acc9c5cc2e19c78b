import { readdirSync, readFileSync } from "node:fs";

/** The folder of the package that a file belongs to. */
const PACKAGE = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** The mark that the MCP SDK's own bundler leaves on each package that it took in, with its version and name. */
const VENDORED = /^\/\/#region .*\/\.pnpm\/@?[^@]+@([^_/]+)[^/]*\/node_modules\/((?:@[^/]+\/)?[^/]+)/gm;

/** The notice of the package in `folder`, which may stand in for another `version` of it. */
function notice(folder, version) {
  const manifest = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  const pointer = `${manifest.license}. Its package has no licence file: see ${manifest.homepage}`;
  return `${manifest.name} ${version ?? manifest.version}\n\n${texts.join("\n\n") || pointer}\n`;
}

/**
 * The licence of each package that the builds of `metafiles` took code from. A vendored package comes without its
 * licence, so that of the installed one is used, and the build fails until one is installed.
 */
export function licences(metafiles) {
  const files = new Set(metafiles.flatMap(({ inputs }) => Object.keys(inputs)));
  const notices = new Map();
  for (const file of files) {
    const [folder] = PACKAGE.exec(file) ?? [];
    if (!folder) continue;
    if (!notices.has(folder)) notices.set(folder, notice(folder));
    for (const [, version, name] of readFileSync(file, "utf8").matchAll(VENDORED)) {
      notices.set(`${name}@${version}`, notice(`node_modules/${name}`, version));
    }
  }
  return [...new Set(notices.values())].sort().join("\n---\n\n");
}

#!/usr/bin/env node
import process from "node:process";
import manifest from "./package.json" with { type: "json" };

/** Agents call two commands in their inner loops, which are therefore answered before the rest is loaded. */
async function start(argv: string[]): Promise<number> {
  const line = argv.join(" ");
  if (line === "--version") {
    process.stdout.write(`${manifest.version}\n`);
    return 0;
  }
  const quick = /^pace status( --json)?$/.test(line);
  const status = quick
    ? await (await import("./lib/cli/quick.ts")).quickPaceStatus(argv.length > 2)
    : undefined;
  return status ?? (await import("./lib/cli/main.ts")).main(argv);
}

start(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});

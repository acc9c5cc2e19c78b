#!/usr/bin/env node
import process from "node:process";
import manifest from "./package.json" with { type: "json" };

/** Agents call two commands in their inner loops, which are therefore answered before the rest is loaded. */
async function start(argv: string[]): Promise<void> {
  const line = argv.join(" ");
  if (line === "--version") return void process.stdout.write(`${manifest.version}\n`);
  const quick = /^pace status( --json)?$/.test(line);
  // Its answer is already out, so nothing is lost by the faster exit.
  if (quick && (await (await import("./lib/cli/quick.ts")).quickPaceStatus(argv.length > 2))) process.exit();
  process.exitCode = await (await import("./lib/cli/main.ts")).main(argv);
}

start(process.argv.slice(2));

import fs from "node:fs";
import process from "node:process";

/** The command line that starts this CLI again, from any folder. */
export function ownCommand(): string[] {
  const { Deno } = globalThis as { Deno?: { mainModule: string } };
  if (!Deno) return [process.execPath, fs.realpathSync(process.argv[1] ?? "")];
  // For a module from a registry, Deno would obey, and write to, the config and lock of the project that it is called in.
  const isolated = Deno.mainModule.startsWith("file:") ? [] : ["--no-config"];
  return [process.execPath, "run", "--allow-all", ...isolated, Deno.mainModule];
}

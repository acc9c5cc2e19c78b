import fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { Connection } from "../connect.ts";
import { stateFolder } from "../setup.ts";

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** The command line that starts this CLI again, from any folder. */
function ownCommand(): string[] {
  const { Deno } = globalThis as { Deno?: { mainModule: string } };
  if (!Deno) return [process.execPath, fs.realpathSync(process.argv[1] ?? "")];
  // For a module from a registry, Deno would obey, and write to, the config and lock of the project that it is called in.
  const isolated = Deno.mainModule.startsWith("file:") ? [] : ["--no-config"];
  return [process.execPath, "run", "--allow-all", ...isolated, Deno.mainModule];
}

/** Writes a `fleetgate` that starts this very CLI, and returns its folder, for the PATH. */
export function writeLauncher({ host, digest }: Connection): string {
  const script = `#!/bin/sh\nexec ${ownCommand().map(quoted).join(" ")} "$@"\n`;
  const folder = join(stateFolder(host), "bin", digest(script).slice(0, 12));
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Renamed into place, since another Job may be running it.
  const draft = join(folder, `.${process.pid}`);
  fs.writeFileSync(draft, script, { mode: 0o700 });
  fs.renameSync(draft, join(folder, "fleetgate"));
  return folder;
}

import fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { Connection } from "../connect.ts";
import { quoted } from "../host/shell-words.ts";
import { stateFolder } from "../setup.ts";

/** Writes a `fleetgate` that starts `command`, and returns its folder, for the PATH. */
export function writeLauncher({ host, digest }: Connection, command: readonly string[]): string {
  const script = `#!/bin/sh\nexec ${command.map(quoted).join(" ")} "$@"\n`;
  const folder = join(stateFolder(host), "bin", digest(script).slice(0, 12));
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Renamed into place, since another Job may be running it.
  const draft = join(folder, `.${process.pid}`);
  fs.writeFileSync(draft, script, { mode: 0o700 });
  fs.renameSync(draft, join(folder, "fleetgate"));
  return folder;
}

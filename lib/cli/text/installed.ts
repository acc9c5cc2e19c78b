import type { InstalledFile } from "../../adapters/host/install.ts";
import type { Flags } from "../call.ts";

/** What became of a generated file. */
export function installedText({ path, status }: InstalledFile): string {
  return `${status.padEnd(10)}${path}${status === "kept" ? ": it differs from fleetgate's; --force replaces it" : ""}`;
}

/** The closing line of a dry run. */
export function dryRunNote({ dryRun }: Flags): string[] {
  return dryRun ? ["Dry run: nothing was changed."] : [];
}

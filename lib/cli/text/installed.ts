import type { InstalledFile } from "../../adapters/host/install.ts";

/** What became of a generated file. */
export function installedText({ path, status }: InstalledFile): string {
  return `${status.padEnd(10)}${path}${status === "kept" ? ": it differs from fleetgate's; --force replaces it" : ""}`;
}

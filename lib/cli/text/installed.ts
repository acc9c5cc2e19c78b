import type { InitReport } from "../../../mod.ts";

/** What became of a generated file. */
export function installedText({ path, status }: InitReport["files"][number]): string {
  return `${status.padEnd(10)}${path}${status === "kept" ? ": it differs from fleetgate's; --force replaces it" : ""}`;
}

import type { Flags } from "../call.ts";

/** The closing line of a dry run. */
export function dryRunNote({ dryRun }: Flags): string[] {
  return dryRun ? ["Dry run: nothing was changed."] : [];
}

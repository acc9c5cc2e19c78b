import { isFleetgateError } from "../core/errors.ts";
import { checkTicket, type TicketCheck } from "../core/tickets/check.ts";
import type { Context } from "../shell/context.ts";
import { readInput } from "./host/files.ts";

/** How each file would be read. */
export interface CheckReport {
  readonly files: readonly (TicketCheck & { readonly path: string })[];
}

/** Checks Ticket files, offline. The repository, if one is known, decides which URLs are references. */
export async function checkPaths(context: Context, paths: readonly string[]): Promise<CheckReport> {
  let repo: string | undefined;
  try {
    repo = context.repo();
  } catch (error) {
    if (!isFleetgateError(error, "no-repository")) throw error;
  }
  const files = [];
  for (const path of paths) files.push({ path, ...checkTicket(await readInput(path), repo) });
  return { files };
}

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import { sameText } from "../../core/words.ts";
import type { DryRun } from "../../shell/context.ts";
import type { Host } from "./environment.ts";
import { readText } from "./files.ts";
import { checkoutAround } from "./folders.ts";

/** How a generated file is put into a checkout. */
export interface InstallOptions extends DryRun {
  /** Replace a file that differs. */
  readonly force?: boolean;
}

/** What became of a generated file. A `kept` one differs, and was left alone. */
export interface InstalledFile {
  readonly path: string;
  readonly status: "created" | "unchanged" | "replaced" | "kept";
}

/** Writes `text` to `path` under the checkout's root, or under the working folder outside a checkout. */
export function installFile(
  { cwd }: Host,
  path: string,
  text: string,
  { force, dryRun }: InstallOptions,
): InstalledFile {
  const target = resolve(checkoutAround(cwd) ?? cwd, path);
  const exists = existsSync(target);
  if (exists && sameText(readText(target), text)) return { path, status: "unchanged" };
  if (exists && !force) return { path, status: "kept" };
  try {
    if (!dryRun) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, text);
    }
  } catch (error) {
    throw new FleetgateError(
      "no-permission",
      `${path} cannot be written: ${messageOf(error)}`,
      "Make its folder writable.",
      {},
      { cause: error },
    );
  }
  return { path, status: exists ? "replaced" : "created" };
}

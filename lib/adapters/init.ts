import { CONVENTIONS_PATH, conventions } from "../core/tickets/conventions.ts";
import type { Context } from "../shell/context.ts";
import { createLabels, type LabelResult } from "../shell/tickets/labels.ts";
import type { Host } from "./host/environment.ts";
import { type InstalledFile, type InstallOptions, installFile } from "./host/install.ts";

/** What `init` did. */
export interface InitReport {
  readonly labels: readonly LabelResult[];
  readonly files: readonly InstalledFile[];
}

/** Creates the labels, and writes the conventions for the agents that plan. */
export async function init(context: Context, host: Host, options: InstallOptions = {}): Promise<InitReport> {
  const labels = await createLabels(context, options);
  return {
    labels,
    files: [installFile(host, CONVENTIONS_PATH, conventions(context.config.labels), options)],
  };
}

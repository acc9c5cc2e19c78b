import { CONVENTIONS_PATH, conventions } from "../core/tickets/conventions.ts";
import type { Context, DryRun } from "../shell/context.ts";
import { type DashboardResult, openDashboard } from "../shell/dashboard/open.ts";
import { createLabels, type LabelResult } from "../shell/tickets/labels.ts";
import { configPath } from "./host/config.ts";
import type { Host } from "./host/environment.ts";
import { jsonOf, readText } from "./host/files.ts";
import { type InstalledFile, type InstallOptions, installFile } from "./host/install.ts";

/** What `init` sets up. */
export interface InitOptions extends InstallOptions {
  /** Also make the pinned dashboard, and turn it on in `fleetgate.json`. */
  readonly dashboard?: boolean;
}

/** What `init` did. */
export interface InitReport {
  readonly labels: readonly LabelResult[];
  readonly files: readonly InstalledFile[];
  /** Present if the fleet has a dashboard. */
  readonly dashboard?: DashboardResult;
}

/** Sets `dashboard` in the config file. Its other keys, its indent and its line ends stay. */
function turnOnDashboard(host: Host, { dryRun }: DryRun): InstalledFile {
  const path = configPath(host);
  const text = path ? readText(path, "invalid-config") : "{}";
  const settings = jsonOf(text, path ?? "") as { dashboard?: boolean };
  if (path && settings.dashboard) return { path, status: "unchanged" };
  const json = `${JSON.stringify({ ...settings, dashboard: true }, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
  const saved = text.includes("\r\n") ? json.replaceAll("\n", "\r\n") : json;
  return installFile(host, path ?? "fleetgate.json", saved, { dryRun, force: true });
}

/** Creates the labels, writes the conventions for the agents that plan, and opens the dashboard if one is wanted. */
export async function init(context: Context, host: Host, options: InitOptions = {}): Promise<InitReport> {
  const labels = await createLabels(context, options);
  const files = [installFile(host, CONVENTIONS_PATH, conventions(context.config.labels), options)];
  if (options.dashboard) files.push(turnOnDashboard(host, options));
  if (!options.dashboard && !context.config.dashboard) return { labels, files };
  return { labels, files, dashboard: await openDashboard(context, options) };
}

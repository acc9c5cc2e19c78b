import { createFleet } from "../../adapters/fleet.ts";
import type { Handler } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { installedText } from "../text/installed.ts";
import { inert } from "../text/terminal.ts";

/** `fleetgate init`. */
export const init: Handler = async ({ flags, options }) => {
  const json = await createFleet(options).init(flags);
  const labels = json.labels.map(({ name, status }) => `${status.padEnd(10)}label ${inert(name)}`);
  const { dashboard } = json;
  const issue = dashboard ? [`${dashboard.status.padEnd(10)}dashboard ${dashboard.url ?? ""}`.trim()] : [];
  return { json, text: () => [...labels, ...json.files.map(installedText), ...issue, ...dryRunNote(flags)] };
};

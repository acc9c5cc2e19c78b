import { createFleet } from "../../adapters/fleet.ts";
import { describePause } from "../../core/claims/pause.ts";
import type { Handler } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { inert } from "../text/terminal.ts";

/** `fleetgate pause`. */
export const pause: Handler = async ({ flags, options }) => {
  const json = await createFleet(options).pause(flags);
  const state = flags.dryRun && json.changed ? "would be" : json.changed ? "is" : "is already";
  const text = () => [
    ...(json.paused ? [inert(`The fleet ${state} ${describePause(json.paused)}`)] : []),
    'Work in hand finishes. Nothing new is claimed or merged until "fleetgate resume".',
    ...dryRunNote(flags),
  ];
  return { json, text };
};

/** `fleetgate resume`. */
export const resume: Handler = async ({ flags, options }) => {
  const json = await createFleet(options).resume(flags);
  const done = flags.dryRun ? "The fleet would be resumed." : "The fleet is resumed.";
  return { json, text: () => [json.changed ? done : "The fleet is not paused.", ...dryRunNote(flags)] };
};

import { createFleet } from "../../adapters/fleet.ts";
import { describePause } from "../../core/claims/pause.ts";
import { sameName } from "../../core/names.ts";
import { listOf } from "../../core/words.ts";
import type { Handler } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { failureStatus, failuresText } from "../text/repos.ts";
import { inert } from "../text/terminal.ts";

/** `fleetgate pause`. */
export const pause: Handler = async ({ flags, repos, options, out }) => {
  const fleet = createFleet(options);
  const json = await fleet.pause({ ...flags, repos });
  // On the default store a pause reaches no other repository, so it names those that it has stopped.
  const stopped = (repos ?? [(await fleet.settings()).repo]).filter(
    (name) => !json.failed?.some(({ repo }) => sameName(repo, name)),
  );
  const state = flags.dryRun && json.changed ? "would be" : json.changed ? "is" : "is already";
  const text = () => [
    ...(json.paused ? [inert(`The fleet ${state} ${describePause(json.paused)}`)] : []),
    `Work in hand finishes. Nothing new is claimed or merged in ${listOf(stopped)} until "fleetgate resume".`,
    ...failuresText(json, out),
    ...dryRunNote(flags),
  ];
  return { json, text, exit: failureStatus(json) };
};

/** `fleetgate resume`. */
export const resume: Handler = async ({ flags, repos, options, out }) => {
  const json = await createFleet(options).resume({ ...flags, repos });
  const done = flags.dryRun ? "The fleet would be resumed." : "The fleet is resumed.";
  const text = () => [
    json.changed ? done : "The fleet is not paused.",
    ...failuresText(json, out),
    ...dryRunNote(flags),
  ];
  return { json, text, exit: failureStatus(json) };
};

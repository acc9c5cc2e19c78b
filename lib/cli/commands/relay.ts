import { appendFileSync } from "node:fs";
import process from "node:process";
import { createFleet } from "../../adapters/fleet.ts";
import { FleetgateError } from "../../core/errors.ts";
import { annotationsOf, stoppedBy, summaryOf } from "../../core/relay/outcome.ts";
import { type Handler, listIn } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { installedText } from "../text/installed.ts";
import { resultsText } from "../text/stroke.ts";

/** `fleetgate relay install`. */
export const install: Handler = async ({ flags, options }) => {
  const json = await createFleet(options).relay.install({
    ...flags,
    senders: listIn(flags.senders),
    repos: listIn(flags.repos),
  });
  const instructions = [...json.setUp, "The workflow, merged into the default branch."].map(
    (text, i) => `  ${i + 1}. ${text}`,
  );
  return {
    json,
    text: () => [
      ...json.files.map(installedText),
      // A workflow that was kept may install anything.
      `${json.files[0]?.status === "kept" ? "Once replaced, it" : "It"} installs ${json.package}. Before it can run, it needs:`,
      ...instructions,
      ...dryRunNote(flags),
    ],
  };
};

/** `fleetgate relay execute`. */
export const execute: Handler = async ({ flags, options, out, err }) => {
  // Whatever stops it, the sender is waiting to hear.
  const json = await (async () => createFleet(options).relay.execute(flags))().catch(stoppedBy);
  (flags.json ? err : out).print(annotationsOf(json));
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, summaryOf(json));
  const error = json.error && new FleetgateError(json.error.code, json.error.message, json.error.fix);
  return { json, text: () => resultsText(json.results, out), error };
};

import { createFleet } from "../../adapters/fleet.ts";
import { defaultClaim, type Handler } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";

/** `fleetgate note`. */
export const note: Handler = async ({ args, flags, options }) => {
  const claim = flags.claim ?? defaultClaim();
  const json = await createFleet(options).note(args.join(" "), { claim, dryRun: flags.dryRun });
  const place = json.url === null ? "a new Notes issue" : `#${json.number}: ${json.url}`;
  return {
    json,
    text: () => [`${flags.dryRun ? "It would go" : "Noted"} in ${place}`, ...dryRunNote(flags)],
  };
};

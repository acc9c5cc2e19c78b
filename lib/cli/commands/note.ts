import { defaultClaim, type Handler } from "../call.ts";
import { fleetOf } from "../fleet.ts";
import { dryRunNote } from "../text/dry-run.ts";

/** `fleetgate note`. */
export const note: Handler = async ({ args, flags, fleet, options }) => {
  const claim = flags.claim ?? defaultClaim();
  const json = await fleetOf({ fleet, options }).note(args.join(" "), {
    ...options,
    claim,
    dryRun: flags.dryRun,
  });
  const place = json.url === null ? "a new Notes issue" : `#${json.number}: ${json.url}`;
  return {
    json,
    text: () => [`${flags.dryRun ? "It would go" : "Noted"} in ${place}`, ...dryRunNote(flags)],
  };
};

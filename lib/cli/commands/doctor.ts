import { createFleet } from "../../adapters/fleet.ts";
import { EXIT } from "../../core/errors.ts";
import type { Handler } from "../call.ts";
import { catchInterrupt } from "../interrupt.ts";
import { doctorText } from "../text/doctor.ts";

/** `fleetgate doctor`. */
export const doctor: Handler = async ({ flags, options, out }) => {
  const fleet = createFleet(options);
  // Only a live trial has anything to clean up.
  const interrupt = flags.live ? catchInterrupt() : undefined;
  const json = await fleet
    .doctor({ live: flags.live, repo: flags.repo, signal: interrupt?.signal })
    .finally(interrupt?.end);
  const exit = interrupt?.status ?? (json.checks.every(({ ok }) => ok) ? EXIT.done : EXIT.findings);
  return { json, text: () => doctorText(json, out), exit };
};

import type { StrokeReport } from "../../../mod.ts";
import { jsonOf } from "../../adapters/host/files.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Stroke } from "../../core/strokes/op.ts";
import { type Answer, defaultClaim, type Handler } from "../call.ts";
import { nameOfArgument, readArgument, STDIN } from "../file-argument.ts";
import { fleetOf } from "../fleet.ts";
import { strokeText } from "../text/stroke.ts";

/** `fleetgate write`. */
export const write: Handler = async ({ args: [file = STDIN], flags, fleet, options, stdin, out }) => {
  const stroke = jsonOf(await readArgument(file, stdin), nameOfArgument(file)) as Stroke;
  const answer = (json: StrokeReport): Answer => ({ json, text: () => strokeText(json, out, flags.dryRun) });
  const named = flags.requestId ? { ...stroke, requestId: flags.requestId } : stroke;
  const claim = flags.claim ?? defaultClaim();
  try {
    return answer(await fleetOf({ fleet, options }).write(named, { ...flags, ...options, claim }));
  } catch (error) {
    if (!isFleetgateError(error) || !error.details.results) throw error;
    const { requestId, pacing, results, relay } = error.details as StrokeReport;
    return { ...answer({ requestId, pacing, results, relay }), error };
  }
};

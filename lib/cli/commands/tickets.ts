import { createFleet } from "../../adapters/fleet.ts";
import { type Handler, numberOf } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { explanationText } from "../text/explanation.ts";
import { frontierText, skippedText } from "../text/frontier.ts";

/** `fleetgate frontier`. */
export const frontier: Handler = async ({ args, options, out }) => {
  const json = await createFleet(options).frontier(args.map(numberOf));
  return { json, text: () => frontierText(json, out, args.length > 0) };
};

/** `fleetgate explain`. */
export const explain: Handler = async ({ args: [number = ""], options, out }) => {
  const json = await createFleet(options).explain(numberOf(number));
  return { json, text: () => explanationText(json, out) };
};

/** `fleetgate guard`. */
export const guard: Handler = async ({ args, flags, options, out }) => {
  const json = await createFleet(options).guard(args.map(numberOf), flags);
  const marked = json.skipped.map((skip) =>
    skip.warned ? { ...skip, detail: `(warned) ${skip.detail}` } : skip,
  );
  return {
    json,
    text: () => [
      ...(marked.length > 0 ? skippedText(marked, out) : ["Nothing is skipped."]),
      ...dryRunNote(flags),
    ],
  };
};

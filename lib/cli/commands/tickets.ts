import { createFleet } from "../../adapters/fleet.ts";
import { type Handler, numberOf } from "../call.ts";
import { explanationText } from "../text/explanation.ts";
import { frontierText } from "../text/frontier.ts";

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

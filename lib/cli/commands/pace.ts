import { createPace } from "../../adapters/pace.ts";
import { count } from "../../core/words.ts";
import { type Handler, numberOf } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { paceText } from "../text/pace.ts";
import { span } from "../text/time.ts";

/** `fleetgate pace status`. */
export const status: Handler = async ({ options }) => {
  const json = await createPace(options).status();
  return { json, text: () => paceText(json) };
};

/** `fleetgate pace announce`. */
export const announce: Handler = async ({ args: [writes = ""], flags, options }) => {
  const json = await createPace(options).announce(numberOf(writes), flags);
  const line = `Your next ${count(json.writes, "write")} will leave as a batch, over ${span(json.pacingMs)}.`;
  return { json, text: () => [line, ...dryRunNote(flags)] };
};

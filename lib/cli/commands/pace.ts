import { connect } from "../../adapters/connect.ts";
import { count } from "../../core/words.ts";
import { announceWrites, paceStatus } from "../../shell/pace/commands.ts";
import { type Handler, numberOf } from "../call.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { paceText } from "../text/pace.ts";
import { span } from "../text/time.ts";

// These need only the ledger, so they do not load the whole fleet.

/** `fleetgate pace status`. */
export const status: Handler = async ({ options }) => {
  const json = await paceStatus(connect(options));
  return { json, text: () => paceText(json) };
};

/** `fleetgate pace announce`. */
export const announce: Handler = async ({ args: [writes = ""], flags, options }) => {
  const json = await announceWrites(connect(options), numberOf(writes), flags);
  const line = `Your next ${count(json.writes, "write")} will leave as a batch, over ${span(json.pacingMs)}.`;
  return { json, text: () => [line, ...dryRunNote(flags)] };
};

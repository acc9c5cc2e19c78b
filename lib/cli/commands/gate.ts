import { createFleet } from "../../adapters/fleet.ts";
import { requireCommand } from "../../adapters/host/wrapped.ts";
import { EXIT } from "../../core/errors.ts";
import { defaultClaim, type Flags, type Handler, numberOf } from "../call.ts";
import { readArgument } from "../file-argument.ts";
import { fleetOf } from "../fleet.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { gateText, lanesText } from "../text/gate.ts";
import { inert } from "../text/terminal.ts";
import { runCommand } from "./exec.ts";

const HAS_ROOM = "The Gate has room for it.";

/** `fleetgate gate`. */
export const gate: Handler = async ({ options, out }) => {
  const json = await createFleet(options).gate();
  return { json, text: () => gateText(json, out), exit: json.open ? EXIT.done : EXIT.gateClosed };
};

/** `fleetgate pr open`. */
export const open: Handler = async ({ flags, fleet, options }) => {
  const body = flags.bodyFile ? await readArgument(flags.bodyFile) : flags.body;
  const json = await fleetOf({ fleet, options }).pr.open({
    title: "",
    ...flags,
    ...options,
    body,
    claim: flags.claim ?? defaultClaim(),
  });
  return { json, text: () => [inert(json.url ?? HAS_ROOM), ...dryRunNote(flags)] };
};

/** `fleetgate pr exec`. */
export const exec: Handler = async (call) => {
  const { args, flags, options } = call;
  requireCommand(args[0]);
  const fleet = createFleet(options);
  const claim = flags.claim ?? defaultClaim();
  const exit = await fleet.pr.exec(({ env, signal }) => runCommand(fleet.pace, call, env, signal), {
    ...flags,
    claim,
  });
  return {
    json: { exit: exit ?? null },
    text: () => (flags.dryRun ? [HAS_ROOM, ...dryRunNote(flags)] : []),
    exit,
  };
};

/** `fleetgate lanes`. */
export const lanes: Handler = async ({ flags, options, out }) => {
  // Not among the common flags, which are handed to methods whose `signal` is an AbortSignal.
  const { recovery, signal = [] }: Flags & { signal?: readonly string[] } = flags;
  const pairs = signal
    .map((pair) => pair.split("="))
    .map(([name, ...value]) => [name, numberOf(value.join("="))]);
  const json = await createFleet(options).lanes({ recovery, signals: Object.fromEntries(pairs) });
  return { json, text: () => lanesText(json, out), exit: json.lane ? EXIT.done : EXIT.findings };
};

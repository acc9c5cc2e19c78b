import * as v from "valibot";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { countedPulls } from "../../core/gate/admission.ts";
import {
  BACKLOG,
  chooseLane,
  closuresOf,
  type LaneChoice,
  lanesOf,
  QUEUE_SIGNAL,
  type Signals,
  signalsOf,
  supplyGapOf,
} from "../../core/gate/lanes.ts";
import type { Frontier } from "../../core/tickets/frontier.ts";
import type { Context } from "../context.ts";
import { choice, object, validate, whole } from "../validate.ts";
import { leavesQueueUnknown, readQueue } from "./queue.ts";

/** What to choose a Lane from. */
export interface LaneOptions {
  /** Put the backlog first, and report a supply gap if it has no high-priority Ticket. */
  readonly recovery?: boolean;
  /** Values for signals, in place of reading them. */
  readonly signals?: Readonly<Record<string, number>>;
}

/** A {@link LaneChoice}, and why each signal that is `null` is not known. */
export interface LaneReport extends LaneChoice {
  readonly unknown: Readonly<Record<string, string>>;
}

async function readSignals(
  context: Context,
  names: readonly string[],
  given: Signals,
): Promise<[Signals, Record<string, string>]> {
  const { config, platform } = context;
  const unknown: Record<string, string> = {};

  async function read(name: string): Promise<number | null> {
    const label = config.lanes.signals[name]?.label;
    if (label) return platform.countLabelled(context, context.repo(), label);
    if (name !== QUEUE_SIGNAL) {
      unknown[name] = "it was not passed in, and counts no label";
      return null;
    }
    const board = await context.boardOf(context.repo()).read(context);
    return countedPulls(board.state, await readQueue(context, board), config.gate).length;
  }

  const values = names.map(async (name) => {
    const value =
      given[name] ??
      (await read(name).catch((error) => {
        if (!leavesQueueUnknown(error) && !isFleetgateError(error, "throttled", "rate-limited")) throw error;
        unknown[name] = error.message;
        return null;
      }));
    return [name, value] as const;
  });
  return [Object.fromEntries(await Promise.all(values)), unknown];
}

/** Picks the open Lane with the best score. `readFrontier` is called only for `recovery`. */
export async function lanes(
  context: Context,
  readFrontier: (context: Context) => Promise<Frontier>,
  { recovery, signals = {} }: LaneOptions = {},
): Promise<LaneReport> {
  const { config } = context;
  const names = signalsOf(config.lanes);
  const known = object(
    Object.fromEntries(names.map((name) => [name, v.optional(whole(0, Number.MAX_SAFE_INTEGER))])),
  );
  const given = validate(known, signals, "The signals") as Signals;
  const [[values, unknown], backlog] = await Promise.all([
    readSignals(context, config.gate.mode === "off" ? Object.keys(given) : names, given),
    recovery && readFrontier(context),
  ]);
  return {
    ...chooseLane(
      config.lanes,
      config.gate.mode,
      values,
      backlog ? { gap: supplyGapOf(backlog, config.priority) } : undefined,
    ),
    unknown,
  };
}

/** `lane` as the config spells it. Throws if it is unknown. */
export function laneNamed({ config }: Context, lane: string = BACKLOG): string {
  return validate(choice([BACKLOG, ...lanesOf(config.lanes)]), lane, "The Lane");
}

/** Throws if a hard gate closes `lane`. */
export async function requireOpenLane(context: Context, lane: string): Promise<void> {
  const { config } = context;
  const gates = Object.values(config.lanes.gates).filter(({ closes }) => closes.includes(lane));
  if (config.gate.mode === "off" || gates.length === 0) return;
  const [signals] = await readSignals(
    context,
    gates.map(({ signal }) => signal),
    {},
  );
  const closure = closuresOf(config.lanes, signals).find((closure) => closure.lane === lane);
  if (!closure) return;
  const message = `The Lane ${lane} is closed by the hard gate ${closure.gate}`;
  if (config.gate.mode === "observe") return context.emit({ type: "observed", message });
  // Other Lanes answer to other signals.
  const [all] = await readSignals(context, signalsOf(config.lanes), signals);
  const { temporarilyUnavailable, available } = chooseLane(config.lanes, config.gate.mode, all);
  throw new FleetgateError("gate-closed", message, `Lanes still open: ${available.join(", ")}.`, {
    temporarilyUnavailable,
  });
}

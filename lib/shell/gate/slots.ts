import { openPullOf, type QueueReading } from "../../core/gate/admission.ts";
import { type Gate, gateClosed } from "../../core/gate/verdict.ts";
import type { Terms } from "../claims/take.ts";
import type { Context } from "../context.ts";
import { gateFrom, leavesQueueUnknown, readQueue } from "./queue.ts";

/** The Gate's part in one attempt to claim. */
export interface Admission {
  readonly admit: Terms["admit"];
  /** The Gate, if it was the last thing to turn a Ticket away. */
  readonly closed: Gate | undefined;
}

/** In `observe` mode, tells of what would have been refused, and lets it pass. */
export function passes({ emit }: Context, gate: Gate): boolean {
  if (gate.full && gate.mode === "observe") emit({ type: "observed", message: gateClosed(gate).message });
  return gate.open;
}

/** `read`, or nothing where an unknown queue refuses nothing: in every mode but `enforce`. */
export async function unlessUnknown<T>({ config, emit }: Context, read: Promise<T>): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (config.gate.mode === "enforce" || !leavesQueueUnknown(error)) throw error;
    if (config.gate.mode === "observe")
      emit({ type: "observed", message: `The queue is unknown: ${error.message}` });
    return undefined;
  }
}

/** Decides slots inside the swap that takes a lease, so that no two Claims get the last one. */
export function createAdmission(context: Context, lane: string, onGate?: (gate: Gate) => void): Admission {
  const { gate: rules, lanes } = context.config;
  let read: { reading: QueueReading | undefined; handovers: number } | undefined;
  let closed: Gate | undefined;

  return {
    get closed() {
      return closed;
    },
    async admit(board, entry, now) {
      closed = undefined;
      if (lanes.internal.includes(lane)) return { slot: false };
      if (rules.mode === "off") return { slot: true };
      // Until a slot is given up, any pull request opened since is still counted, by its slot.
      if (read?.handovers !== board.handovers) {
        read = {
          reading: await unlessUnknown(context, readQueue(context, { state: board, now })),
          handovers: board.handovers,
        };
      }
      if (!read.reading) return { slot: true };
      if (openPullOf(entry, read.reading)) return { slot: false };
      const gate = gateFrom(context, board, read.reading, { claim: entry.lease?.id });
      onGate?.(gate);
      if (passes(context, gate)) return { slot: true };
      closed = gate;
      return undefined;
    },
  };
}

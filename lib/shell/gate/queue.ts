import { type Board, lateToList } from "../../core/claims/board.ts";
import { type FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { type Asker, gatedWith, occupancyOf, type QueueReading } from "../../core/gate/admission.ts";
import { chooseLane, QUEUE_SIGNAL } from "../../core/gate/lanes.ts";
import { type Gate, gateOf } from "../../core/gate/verdict.ts";
import type { Context } from "../context.ts";
import type { AsOf } from "../records/record.ts";

/**
 * Reads the open pull requests that bear on this repository's Gate. Read the board first: a slot that it still
 * shows then stands for a pull request that this may not.
 */
export async function readQueue(context: Context, { state, now }: AsOf<Board>): Promise<QueueReading> {
  const { platform, config } = context;
  const read = (repo: string) => platform.openPulls(context, repo, lateToList(state, repo, now));
  const pulls = await Promise.all(gatedWith(context.repo(), config.gate).map(read));
  return { pulls: pulls.flat(), me: await platform.viewer(context), at: now };
}

/** Whether a failure of {@link readQueue} is GitHub's, as opposed to the caller's or the store's. */
export const leavesQueueUnknown = (error: unknown): error is FleetgateError =>
  isFleetgateError(error, "github-failed", "github-refused", "no-permission");

/** The Gate, from a board and a reading of the queue. It does not read the signals that would close other Lanes. */
export function gateFrom(
  { config, repo }: Context,
  board: Board,
  reading: QueueReading,
  asker?: Asker,
): Gate {
  const occupancy = occupancyOf(board, reading, repo(), config.gate, asker);
  const { available } = chooseLane(config.lanes, config.gate.mode, {
    [QUEUE_SIGNAL]: occupancy.queue.length,
  });
  const needSlots = occupancy.room <= 0 && config.gate.mode === "enforce";
  return gateOf(
    occupancy,
    repo(),
    config.gate.mode,
    available.filter((lane) => !needSlots || config.lanes.internal.includes(lane)),
  );
}

/** Says whether a pull request may be opened now. It only reads. */
export async function gate(context: Context, seen?: AsOf<Board>): Promise<Gate> {
  const board = seen ?? (await context.board().read());
  return gateFrom(context, board.state, await readQueue(context, board));
}

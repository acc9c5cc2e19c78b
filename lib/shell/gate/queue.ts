import { type Board, lateToList } from "../../core/claims/board.ts";
import { type FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { gatedWith, type Queue } from "../../core/gate/admission.ts";
import { type Gate, gateClosed, gateFor } from "../../core/gate/gate.ts";
import type { Context } from "../context.ts";
import type { AsOf } from "../records/record.ts";

/**
 * Reads the open pull requests that bear on this repository's Gate. Read the board first: a slot that it still
 * shows then stands for a pull request that this may not.
 */
export async function readQueue(context: Context, { state, now }: AsOf<Board>): Promise<Queue> {
  const { platform, config } = context;
  const read = (repo: string) => platform.openPulls(context, repo, lateToList(state, repo, now));
  const pulls = await Promise.all(gatedWith(context.repo(), config.gate).map(read));
  return { pulls: pulls.flat(), me: await platform.viewer(context), at: now };
}

/** Whether a failure of {@link readQueue} is GitHub's, as opposed to the caller's or the store's. */
export const leavesQueueUnknown = (error: unknown): error is FleetgateError =>
  isFleetgateError(error, "github-failed", "github-refused", "no-permission");

/** {@link readQueue}, or nothing where an unknown queue refuses nothing: in every mode but `enforce`. */
export async function readQueueIfKnown(context: Context, board: AsOf<Board>): Promise<Queue | undefined> {
  const { mode } = context.config.gate;
  try {
    return await readQueue(context, board);
  } catch (error) {
    if (mode === "enforce" || !leavesQueueUnknown(error)) throw error;
    if (mode === "observe")
      context.emit({ type: "observed", message: `The queue is unknown: ${error.message}` });
    return undefined;
  }
}

/** In `observe` mode, tells of what `enforce` would have refused. */
export function reportObserved({ emit }: Context, gate: Gate): void {
  if (gate.full && gate.mode === "observe") emit({ type: "observed", message: gateClosed(gate).message });
}

/** Says whether a pull request may be opened now. It only reads. */
export async function gate(context: Context, seen?: AsOf<Board>): Promise<Gate> {
  const repo = context.repo();
  const board = seen ?? (await context.boardOf(repo).read(context));
  return gateFor(board.state, await readQueue(context, board), repo, context.config);
}

/** {@link gate}, or nothing if GitHub will not show the queue, for a caller who has more to say than that. */
export const gateIfKnown = (context: Context, seen?: AsOf<Board>): Promise<Gate | undefined> =>
  gate(context, seen).catch((error) => {
    if (!leavesQueueUnknown(error)) throw error;
    return undefined;
  });

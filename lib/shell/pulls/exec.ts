import { openPullOf } from "../../core/gate/admission.ts";
import type { PullRequest } from "../../core/tickets/issue.ts";
import type { Context } from "../context.ts";
import type { GateOptions } from "../gate/passage.ts";
import { callerBatch } from "../pace/commands.ts";
import { withHeartbeat } from "../runtime.ts";
import { deliverTo, openedSince, passGate, viewOf } from "./open.ts";

/** A command that has not opened its pull request by then is stopped, as it holds everyone else up. */
const LONGEST_COMMAND_MS = 100_000;

/**
 * Runs `work`, which opens a pull request by its own means, if the Gate has room.
 * `signal` fires when it has taken too long. A dry run returns nothing.
 */
export async function execOpening<T>(
  context: Context,
  work: (turn: { env: Record<string, string>; signal: AbortSignal }) => Promise<T>,
  options: GateOptions = {},
): Promise<T | undefined> {
  const { platform, clock } = context;
  const view = await viewOf(context, options);
  let outcome: PromiseSettledResult<T> | undefined;
  let made: PullRequest | undefined;

  await passGate(context, view, options, {
    async open(check, lock) {
      const since = platform.now() - 1000;
      await context.pacer.turn(
        context,
        { content: true, batch: callerBatch(context), check },
        async ({ id }) => {
          const overdue = new AbortController();
          const stop = async () => {
            overdue.abort(new Error(`Opening a pull request took over ${LONGEST_COMMAND_MS / 1000} s`));
            return false;
          };
          const signal = lock ? AbortSignal.any([lock.lost, overdue.signal]) : overdue.signal;
          const env = { FLEETGATE_TURN: id, ...(lock && { FLEETGATE_LOCK: lock.worker }) };
          [outcome] = await Promise.allSettled([
            withHeartbeat(clock, LONGEST_COMMAND_MS, stop, () => work({ env, signal })),
          ]);
        },
      );
      // Even work that failed may have opened one.
      const pulls = await openedSince(context, since);
      const me = await platform.viewer(context);
      made = view && openPullOf(view.entry, { pulls, me });
      return pulls.map(({ number }) => number);
    },
  });
  await deliverTo(context, view, made);
  if (outcome?.status === "rejected") throw outcome.reason;
  return outcome?.value;
}

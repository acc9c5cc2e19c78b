import { paceOf, withFleet } from "../../core/pace/grants.ts";
import type { Ledger } from "../../core/pace/ledger.ts";
import type { Context } from "../context.ts";
import type { AsOf } from "../records/record.ts";
import type { BoardView } from "./fleet.ts";

/**
 * The host's ledger, with all that the other hosts have written or been granted. It is for forecasts only.
 *
 * @param known The board of the call's repository, if it has just been read.
 */
export async function outlook(context: Context, known?: BoardView): Promise<AsOf<Ledger>> {
  const shared = context.pacer.shared(context);
  const seen =
    known && shared?.board === context.boardOf(context.repo()) ? known : await shared?.look(context);
  const { state, now } = await context.pacer.read(context);
  if (!seen) return { state, now };
  const pace = paceOf(seen.board.paces, await context.platform.viewer(context));
  return { state: withFleet(state, pace, now, seen.skew, context.config.pace), now };
}

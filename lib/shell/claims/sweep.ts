import {
  type Board,
  type Ending,
  type Entry,
  entriesOf,
  isBinding,
  isLive,
} from "../../core/claims/board.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Context, DryRun } from "../context.ts";
import type { AsOf } from "../records/record.ts";
import { allEnded } from "../waiting.ts";
import { converge, type View, viewsOf } from "./converge.ts";

/** What a sweep did. A Ticket that it could not put right has an `error`, and waits for the next. */
export interface SweepReport {
  readonly swept: readonly { readonly number: number; readonly outcome?: Ending; readonly error?: string }[];
}

/** How far a sweep goes. */
export interface SweepOptions extends DryRun {
  /** Also spend requests on what is rarely out of place: the branches of live Claims, and the history of closed issues. */
  readonly thorough?: boolean;
  /** Tickets that the caller holds and looks after itself. */
  readonly except?: readonly number[];
  /** Which entries are worth a look. Default: all. */
  readonly only?: (entry: Entry) => boolean;
  /** The board, if it has just been read. */
  readonly seen?: AsOf<Board>;
}

/** Reconciles every entry of the repository, with no wish. */
export async function sweep(
  context: Context,
  { dryRun, thorough, except = [], only = () => true, seen }: SweepOptions = {},
): Promise<SweepReport> {
  const repo = context.repo();
  const { state, now } = seen ?? (await context.boardOf(repo).read(context));
  const entries = [...entriesOf(state, repo).values()].filter(
    (entry) => (isBinding(entry) || thorough) && !except.includes(entry.number) && only(entry),
  );
  const quick = ({ lease }: Entry) => !thorough && lease?.phase === "held" && isLive(lease, now);

  async function sweepOne(seen: View): Promise<SweepReport["swept"]> {
    const { number, lease } = seen.entry;
    try {
      const { moves, outcome } = await converge(context, { number, seen, dryRun });
      return lease && moves.length > 0 ? [{ number, outcome }] : [];
    } catch (error) {
      if (!isFleetgateError(error, "github-refused", "github-failed", "unconfirmed")) throw error;
      return [{ number, error: error.message }];
    }
  }
  return { swept: (await allEnded((await viewsOf(context, entries, now, { quick })).map(sweepOne))).flat() };
}

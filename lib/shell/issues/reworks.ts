import {
  type Board,
  entriesOf,
  isDelivered,
  isLeased,
  type Leased,
  type ReworkKind,
} from "../../core/claims/board.ts";
import { reworkOf } from "../../core/claims/rework.ts";
import type { Context } from "../context.ts";
import type { AsOf } from "../records/record.ts";
import { claimPolicy } from "./subjects.ts";

/** Why the pull requests of delivered Tickets need their agents again, by the Tickets' numbers. */
export type Reworks = ReadonlyMap<number, readonly ReworkKind[]>;

/** The delivered Tickets of the call's repository. */
export function deliveredOn(context: Context, { state }: AsOf<Board>): Leased[] {
  return [...entriesOf(state, context.repo()).values()]
    .filter(isLeased)
    .filter(({ lease }) => isDelivered(lease));
}

/** Reads the pull requests of delivered Tickets, or only of those `wanted`, in one request for about twenty. */
export async function readReworks(
  context: Context,
  board: AsOf<Board>,
  wanted: (number: number) => boolean = () => true,
): Promise<Reworks> {
  const { platform } = context;
  const entries = deliveredOn(context, board).filter(
    ({ number, pull }) => pull !== undefined && wanted(number),
  );
  if (entries.length === 0) return new Map();
  const pulls = await platform.mergeability(
    context,
    context.repo(),
    entries.map(({ pull }) => pull as number),
  );
  const policy = await claimPolicy(context);
  const times = { now: board.now, githubNow: platform.now() };
  return new Map(
    entries.flatMap((entry, i) => {
      const rework = reworkOf(entry, { subject: undefined, mergeability: pulls[i] }, policy, times);
      return rework ? [[entry.number, rework.kinds]] : [];
    }),
  );
}

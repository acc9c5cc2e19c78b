import { ENDINGS, type Ending, type Move } from "../../core/claims/lifecycle.ts";
import type { Context, DryRun } from "../context.ts";
import { leasesAreWrites, requireRoom } from "../pace/room.ts";
import { carryOut } from "./intents.ts";
import { type Leased, makeMove } from "./moves.ts";
import type { Sight } from "./sight.ts";

/** Makes a move and carries out the intent that it leaves. */
export async function step(
  context: Context,
  entry: Leased,
  move: Move,
  { subject }: Sight,
  { dryRun, quiet, unless }: DryRun & { quiet?: boolean; unless?: Parameters<typeof makeMove>[3] } = {},
): Promise<Ending | undefined> {
  if (!dryRun && move.type !== "pull" && leasesAreWrites(context)) await requireRoom(context);
  const moved = await makeMove(dryRun ? context.rehearsal() : context, entry, move, unless);
  const outcome = ENDINGS[moved.lease.phase];
  if (dryRun) return outcome;
  await carryOut(context, moved, subject);
  if (outcome && !quiet) context.emit({ type: "ticket", number: entry.number, outcome });
  return outcome;
}

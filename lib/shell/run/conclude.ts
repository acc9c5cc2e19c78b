import {
  closedUnmerged,
  moveToAgree,
  openNumberOf,
  pullOpened,
  releaseOf,
} from "../../core/claims/agreement.ts";
import { entryOf, isLive } from "../../core/claims/board.ts";
import { type Ending, isEnding, type Move } from "../../core/claims/lifecycle.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { JobOutcome } from "../../core/run/schedule.ts";
import type { Leased } from "../claims/moves.ts";
import { type Sight, sightOf } from "../claims/sight.ts";
import { step } from "../claims/step.ts";
import type { Context } from "../context.ts";
import type { Verdict } from "./attempt.ts";

const OUTCOMES: Record<Ending, JobOutcome> = {
  merged: "merged",
  delivered: "delivered",
  released: "released",
  "handed-off": "handed-off",
  withdrawn: "lost",
};

function moveFor(verdict: Verdict | undefined, { subject, pull }: Sight, counts: boolean): Move {
  if (verdict?.kind === "done" && pull?.state === "open") return pullOpened(pull, true);
  if (verdict?.kind === "done" && pull) return closedUnmerged(pull.number);
  const failure = verdict?.kind === "failed" && counts ? verdict.why : undefined;
  return releaseOf(subject?.issue, { pull: openNumberOf(pull), failure });
}

/**
 * Ends a Job's Claim by its verdict, unless what has happened on GitHub meanwhile decides. Safe to repeat.
 *
 * @param verdict Absent for an attempt that was cut short.
 * @param counts Whether a failure counts against the Ticket.
 * @param again Whether an earlier try may have left an intent half done. Otherwise a live one is another worker's.
 */
export async function conclude(
  context: Context,
  { repo, number, lease }: Leased,
  verdict: Verdict | undefined,
  counts: boolean,
  again: boolean,
): Promise<JobOutcome> {
  const { state, now } = await context.board().read();
  const current = entryOf(state, repo, number);
  const mine = current?.lease?.id === lease.id;
  const entry = (mine ? current : { ...current, repo, number, lease }) as Leased;
  const sight = await sightOf(context, entry);
  const closed = verdict?.kind === "done" && sight.subject?.issue.open === false;
  const gone = sight.pull?.state === "merged" ? "merged" : closed ? "closed" : "lost";
  if (!mine || (isEnding(entry.lease) && isLive(entry.lease, now) && !again)) return gone;

  // As if it were live: lapsing is for others to act on.
  const own = {
    ...entry,
    lease: { ...entry.lease, expiresAt: isEnding(entry.lease) ? now : Number.POSITIVE_INFINITY },
  };
  const move =
    moveToAgree(own, sight.subject?.issue, sight.pull, context.config.labels, now) ??
    moveFor(verdict, sight, counts);
  try {
    const outcome = OUTCOMES[(await step(context, entry, move, sight, { quiet: true })) as Ending];
    if (outcome === "lost") return gone;
    return outcome === "released" && verdict?.kind === "failed" ? "failed" : outcome;
  } catch (error) {
    if (isFleetgateError(error, "claim-lost")) return gone;
    throw error;
  }
}

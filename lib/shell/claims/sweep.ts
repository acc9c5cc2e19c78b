import { moveToAgree, openNumberOf, releaseOf } from "../../core/claims/agreement.ts";
import {
  type Board,
  blankEntry,
  type Entry,
  entriesOf,
  entryOf,
  isLive,
  isStranded,
  type Lease,
  put,
} from "../../core/claims/board.ts";
import type { Ending, Move } from "../../core/claims/lifecycle.ts";
import { withStanding } from "../../core/claims/standing.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { sameName } from "../../core/names.ts";
import type { TicketPolicy } from "../../core/tickets/issue.ts";
import { refusalsOf } from "../../core/tickets/reasons.ts";
import { wholeSeconds } from "../../core/time.ts";
import type { Context, DryRun } from "../context.ts";
import type { AsOf } from "../records/record.ts";
import { ticketPolicy } from "../tickets/subjects.ts";
import type { Leased } from "./moves.ts";
import { lookAt, type Sight } from "./sight.ts";
import { step } from "./step.ts";

/** What a sweep did. A Ticket that it could not put right has an `error`, and waits for the next. */
export interface SweepReport {
  readonly swept: readonly { readonly number: number; readonly outcome?: Ending; readonly error?: string }[];
}

/** The move that a sweep makes for one lease. A Stranded Ticket stays for `next`, unless it no longer passes. */
function moveFor(entry: Leased, sight: Sight, policy: TicketPolicy, now: number): Move | undefined {
  const { subject, pull } = sight;
  const move = moveToAgree(entry, subject?.issue, pull, policy.labels, now);
  if (move || !subject || !isStranded(entry, now)) return move;
  return refusalsOf(withStanding(subject, entry, policy, now), policy, now).length > 0
    ? releaseOf(subject.issue, { pull: openNumberOf(pull) })
    : undefined;
}

/** Whether a Claim that was cut short reached its issue. A person may have removed the label since, so its history is asked. */
async function wasShown(context: Context, { since, login }: Lease, { subject }: Sight): Promise<boolean> {
  const { platform, config } = context;
  if (!subject?.issue.assignees.includes(login)) return false;
  const [history] = await platform.histories(context, [subject.issue.id]);
  return Boolean(
    history?.labellings.some(
      ({ at, label }) => at >= wholeSeconds(since) && sameName(label, config.labels["in-progress"]),
    ),
  );
}

/** How far a sweep goes. */
export interface SweepOptions extends DryRun {
  /** Also spend requests on what is rarely out of place: the branches of live Claims, and the history of closed issues. */
  readonly thorough?: boolean;
  /** Tickets that the caller holds and looks after itself. */
  readonly except?: readonly number[];
  /** The board, if it has just been read. */
  readonly seen?: AsOf<Board>;
}

/** Brings every lease of the repository into agreement with its issue. */
export async function sweep(
  context: Context,
  { dryRun, thorough, except = [], seen }: SweepOptions = {},
): Promise<SweepReport> {
  const { state, now } = seen ?? (await context.board().read());
  const entries = [...entriesOf(state, context.repo()).values()].filter(
    ({ lease, number }) => (lease || thorough) && !except.includes(number),
  );
  if (entries.length === 0) return { swept: [] };
  const sights = await lookAt(
    context,
    entries,
    ({ lease }) => !thorough && lease?.phase === "held" && isLive(lease, now),
  );
  const policy = await ticketPolicy(context);

  const swept: SweepReport["swept"][number][] = [];
  const closed: Entry[] = [];
  for (const [i, entry] of entries.entries()) {
    const sight = sights[i] as Sight;
    const { lease, number } = entry;
    if (!lease && !sight.subject?.issue.open) closed.push(entry);
    const move = lease && moveFor({ ...entry, lease }, sight, policy, now);
    if (!move) continue;
    // What was decided from a lapsed lease is void if its holder has come back since.
    const unless = (fresh: Leased) =>
      fresh.lease.phase !== lease.phase || (!isLive(lease, now) && fresh.lease.expiresAt !== lease.expiresAt);
    try {
      const assigned = lease.phase === "claiming" && (await wasShown(context, lease, sight));
      swept.push({
        number,
        outcome: await step(context, { ...entry, lease }, { ...move, ...(assigned && { assigned }) }, sight, {
          dryRun,
          unless,
        }),
      });
    } catch (error) {
      if (isFleetgateError(error, "github-refused", "github-failed", "unconfirmed"))
        swept.push({ number, error: error.message });
      else if (!isFleetgateError(error, "claim-lost")) throw error;
    }
  }

  if (closed.length > 0 && !dryRun) {
    await context.board().update((board, now) => {
      const idle = closed.filter(({ repo, number }) => !entryOf(board, repo, number)?.lease);
      return [idle.reduce((next, entry) => put(next, blankEntry(entry), now), board), null];
    });
  }
  return { swept };
}

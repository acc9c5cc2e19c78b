import { changeFor, takenAway } from "../../core/claims/agreement.ts";
import { type Board, blankEntry, type Entry, entryOf, isStranded } from "../../core/claims/board.ts";
import { briefOf } from "../../core/claims/brief.ts";
import { fingerprints, MAX_GRADED } from "../../core/claims/grades.ts";
import { claim, type Move } from "../../core/claims/lifecycle.ts";
import { ignoringOwnPull, unmarked } from "../../core/claims/standing.ts";
import { hasName } from "../../core/names.ts";
import { type RankedTicket, type Skipped, type Ticket, ticketOf } from "../../core/tickets/frontier.ts";
import { type Refusal, refusalsOf, type Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { randomId } from "../runtime.ts";
import { ticketPolicy } from "../tickets/subjects.ts";
import { intending, type Leased, makeMove, mend } from "./moves.ts";
import { readSubjects } from "./sight.ts";
import { releaseOf, step } from "./sweep.ts";

/** How a Ticket is to be held. */
export interface Terms {
  readonly ttl: number;
  readonly managed: boolean;
  /** Decides, inside the swap, whether `entry` may be claimed, and whether it then holds a slot. */
  admit(board: Board, entry: Entry, now: number): Promise<{ slot: boolean } | undefined>;
}

/** A Ticket, claimed. */
export interface Taken {
  readonly entry: Leased;
  readonly ticket: Ticket;
  readonly brief: string;
}

/** A new lease, and the entry as it was before. */
export interface Leasing {
  readonly entry: Leased;
  readonly before: Entry;
  /** When it was decided, by this worker's clock. */
  readonly at: number;
}

/** Leases the first of `tickets` that is free. It chooses inside the swap, so that rivals end up with different ones. */
export async function leaseFirst(
  context: Context,
  tickets: readonly RankedTicket[],
  terms: Terms,
): Promise<Leasing | undefined> {
  const [repo, login] = [context.repo(), await context.platform.viewer()];
  return context.board().update(async (board, now) => {
    for (const { number, stranded } of tickets) {
      const before = entryOf(board, repo, number) ?? blankEntry({ repo, number });
      const free = before.lease
        ? stranded && isStranded(before, now)
        : before.handedOff || (before.coolsUntil ?? 0) <= now;
      const admitted = free && (await terms.admit(board, before, now));
      if (!admitted) continue;
      const worker = randomId(context, 6);
      const { ttl, managed } = terms;
      const next = claim(
        board,
        before,
        { id: `${number}-${worker}`, worker, login, ttl, managed, ...admitted },
        now,
      );
      return [next, { entry: entryOf(next, repo, number) as Leased, before, at: context.clock.now() }];
    }
    return [board, undefined];
  });
}

/** Grades a leased Ticket afresh, and shows the Claim on its issue. One that no longer passes is given back. */
export async function showClaim(context: Context, { entry, before, at }: Leasing): Promise<Taken | Skipped> {
  const { platform } = context;
  const { lease, number } = entry;
  const policy = await ticketPolicy(context);
  /** Whether the label and assignee on the issue may be the fleet's own. */
  let marked = before.lease !== undefined;
  let sent = false;
  let subject: Subject | undefined;
  let refusal: Refusal | undefined;

  function plan(fresh: Subject | undefined) {
    subject = fresh;
    const view = fresh && ignoringOwnPull(fresh, before, policy);
    const own = view && marked && !(before.lease && takenAway(before.lease, view.issue, policy.labels));
    const issue =
      view &&
      (own ? unmarked(unmarked(view.issue, lease, policy), before.lease ?? lease, policy) : view.issue);
    [refusal] = refusalsOf(
      view && issue ? { ...view, issue } : { kind: "nothing", number },
      policy,
      platform.now(),
    );
    const change = fresh && !refusal && changeFor(lease, fresh.issue, policy.labels);
    if (!change) return undefined;
    return () => {
      [marked, sent] = [true, true];
      return platform.changeIssue(fresh.issue, change);
    };
  }

  const giveBack = async (context: Context) => {
    const sight = { subject, pull: undefined };
    if (!marked) return void (await makeMove(context, entry, { type: "free" }));
    sight.subject = (await readSubjects(context, [number])).get(number);
    await step(context, entry, { ...releaseOf(sight), pull: entry.pull, assigned: sent } as Move, sight);
  };

  try {
    const assignees = await intending(context, entry, () => mend(context, entry, plan, at));
    if (subject && !refusal) {
      const assigned = hasName(assignees ?? subject.issue.assignees, lease.login);
      const criteria = fingerprints(subject.reading.criteria).slice(0, MAX_GRADED);
      const held = await makeMove(context, entry, { type: "shown", assigned, criteria });
      return { entry: held, ticket: ticketOf(subject), brief: briefOf(subject, held, policy) };
    }
  } catch (error) {
    // If this fails too, the intent lapses and a sweep gives it back.
    await giveBack(context.under(undefined)).catch(() => {});
    throw error;
  }
  await giveBack(context);
  return { number, title: subject?.issue.title, ...(refusal as Refusal) };
}

import { releaseOf } from "../../core/claims/agreement.ts";
import {
  type Board,
  blankEntry,
  type Entry,
  entryOf,
  isCooling,
  isStranded,
} from "../../core/claims/board.ts";
import { briefOf } from "../../core/claims/brief.ts";
import { fingerprints, MAX_GRADED } from "../../core/claims/grades.ts";
import { claim } from "../../core/claims/lifecycle.ts";
import { gradeAtClaim } from "../../core/claims/standing.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { hasName } from "../../core/names.ts";
import {
  type Frontier,
  type RankedTicket,
  type Skipped,
  type Ticket,
  ticketOf,
} from "../../core/tickets/frontier.ts";
import type { Refusal, Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { awaitRoom } from "../pace/room.ts";
import { randomId } from "../runtime.ts";
import { ticketPolicy } from "../tickets/subjects.ts";
import { findBranch } from "./branch.ts";
import { lostSince } from "./holding.ts";
import { mend } from "./mend.ts";
import { intending, type Leased, makeMove } from "./moves.ts";
import { readSubjects } from "./sight.ts";
import { step } from "./step.ts";

/** How a Ticket is to be held. */
export interface Terms {
  readonly ttl: number;
  readonly managed: boolean;
  /** Whether its branch will be checked out, so that any pull request that came from it must be known. */
  readonly checksOut?: boolean;
  /** How many writes the hour must have room for first. Default: the Claim's own. */
  readonly reserve?: () => number;
  /** Decides, inside the swap, whether `entry` may be claimed, and whether it then holds a slot. */
  admit(board: Board, entry: Entry, now: number): Promise<{ slot: boolean } | undefined>;
}

/** A Ticket, claimed. */
export interface Taken {
  readonly entry: Leased;
  readonly ticket: Ticket;
  readonly brief: string;
  /** When its issue was last read, by this worker's clock. */
  readonly readAt: number;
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
  const [repo, login] = [context.repo(), await context.platform.viewer(context)];
  return context.board().update(async (board, now) => {
    for (const { number, stranded } of tickets) {
      const before = entryOf(board, repo, number) ?? blankEntry({ repo, number });
      const free = before.lease ? stranded && isStranded(before, now) : !isCooling(before, now);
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

/**
 * Grades a leased Ticket afresh, and shows the Claim on its issue. One that no longer passes is given back. So is
 * one that took so long that its slot may have gone to another, and then nothing is returned.
 */
async function showClaim(
  context: Context,
  { entry, before, at }: Leasing,
  { checksOut = false }: Terms,
): Promise<Taken | Skipped | undefined> {
  const { platform } = context;
  const { lease, number } = entry;
  const policy = await ticketPolicy(context);
  let [sent, readAt] = [false, at];
  let subject: Subject | undefined;
  let refusal: Refusal | undefined;

  function plan(fresh: Subject | undefined) {
    const graded = gradeAtClaim(fresh, { before, lease, sent }, policy, platform.now());
    [subject, refusal, readAt] = [fresh, graded.refusal, context.clock.now()];
    const { change } = graded;
    if (!fresh || !change) return undefined;
    return () => {
      sent = true;
      return platform.changeIssue(context, fresh.issue, change);
    };
  }

  async function giveBack(context: Context): Promise<unknown> {
    if (!before.lease && !sent) return makeMove(context, entry, { type: "free" });
    const sight = { subject: (await readSubjects(context, [number])).get(number), pull: undefined };
    return step(context, entry, releaseOf(sight.subject?.issue, { pull: entry.pull, assigned: sent }), sight);
  }

  try {
    const changed = await intending(context, entry, () => mend(context, entry, plan, at));
    if (subject && !refusal) {
      const assigned = hasName(changed?.assignees ?? subject.issue.assignees, lease.login);
      const criteria = fingerprints(subject.reading.criteria).slice(0, MAX_GRADED);
      const { branch, pull } = await findBranch(context, entry, subject.issue, checksOut);
      const forgetPull = subject.issue.reopened && pull === undefined;
      const held = await makeMove(context, entry, { type: "shown", assigned, criteria, branch, forgetPull });
      if (held.lease.slot === lease.slot)
        return {
          entry: held,
          ticket: ticketOf(subject),
          brief: briefOf(subject, { ...held, pull }, policy),
          readAt,
        };
    }
  } catch (error) {
    // If this fails too, the intent lapses and a sweep gives it back.
    await giveBack({ ...context, signal: undefined }).catch(() => {});
    throw error;
  }
  await giveBack(context);
  return refusal && { number, title: subject?.issue.title, ...refusal };
}

/** Claims the best Ticket of a Frontier that is still free and still passes. */
export async function takeFrom(
  context: Context,
  { frontier, skipped }: Frontier,
  terms: Terms,
): Promise<{ taken?: Taken; skipped: Skipped[] }> {
  const passed = [...skipped];
  for (let rest = frontier; ; ) {
    if (rest.length > 0) await awaitRoom(context, terms.reserve);
    const leasing = rest.length > 0 && (await leaseFirst(context, rest, terms));
    if (!leasing) return { skipped: passed };
    try {
      const result = await showClaim(context, leasing, terms);
      if (!result) continue;
      if (!("entry" in result)) passed.push(result);
      else if (!(await lostSince(context, result.entry.lease.id, result.readAt)))
        return { taken: result, skipped: passed };
    } catch (error) {
      // This worker was so slow that its intent was swept up.
      if (!isFleetgateError(error, "claim-lost")) throw error;
    }
    rest = rest.filter(({ number }) => number !== leasing.entry.number);
  }
}

import type { Leased } from "../../core/claims/board.ts";
import { briefOf } from "../../core/claims/brief.ts";
import type { Grading } from "../../core/claims/grades.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { type Ticket, ticketOf } from "../../core/tickets/frontier.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { ticketPolicy } from "../issues/subjects.ts";
import {
  asHolder,
  type ClaimReport,
  deliver,
  handOff,
  QUICK,
  type ReleaseOptions,
  recordGrades,
  release,
  renew,
} from "./commands.ts";
import type { View } from "./converge.ts";
import { readEvidence } from "./evidence.ts";
import { type Hold, holdClaim } from "./hold.ts";

/** A lease on one Ticket. In JSON and in a template it is its id. */
export interface Claim {
  /** Such as `12-k3f9x2`. Any process can act on the Claim by it. */
  readonly id: string;
  readonly ticket: Ticket;
  /** All that an agent needs, as Markdown. */
  readonly brief: string;
  /** Where its work goes. For Rework it is the branch of the pull request. */
  readonly branch: string;
  /** Fires when the Claim is found to be lost, or `keepAlive` cannot renew it in time, with the error as its reason. */
  readonly signal: AbortSignal;
  renew(options?: { ttl?: string }): Promise<ClaimReport>;
  /** Renews it in the background until it is delivered, given back or lost. Returns a function that stops that. */
  keepAlive(): () => void;
  grade(grading: Grading): Promise<ClaimReport>;
  deliver(): Promise<ClaimReport>;
  release(options?: Pick<ReleaseOptions, "failed" | "reason">): Promise<ClaimReport>;
  handOff(options: { reason: string }): Promise<ClaimReport>;
  toJSON(): string;
}

/** A Ticket, claimed. */
export interface Taken {
  readonly entry: Leased;
  readonly ticket: Ticket;
  readonly brief: string;
  /** When its issue was last read, by the Clock. */
  readonly readAt: number;
}

/**
 * What a holder is given, from the view of a Claim at work.
 *
 * @param continues Whether a pull request that it has is older than the Claim, so that the brief needs its evidence.
 */
export async function takenFrom(
  context: Context,
  { entry, observed, at }: View,
  continues = true,
): Promise<Taken> {
  const subject = observed.subject as Subject;
  const leased = entry as Leased;
  const open = observed.branch ? observed.branch.pull : entry.pull;
  const evidence = continues && open !== undefined ? await readEvidence(context, leased, open) : undefined;
  const brief = briefOf(subject, { ...leased, pull: open }, await ticketPolicy(context), evidence);
  return { entry: leased, ticket: ticketOf(subject), brief, readAt: at };
}

/** The {@link Claim} that another process made. Its brief is written from the issue as it is now. */
export async function openClaim(context: Context, id: string): Promise<Claim> {
  const view = await asHolder(context, id, { type: "hold" }, { depth: QUICK });
  const { lease, attempts } = view.entry;
  return createClaim(context, await takenFrom(context, view, Boolean(lease?.rework) || attempts > 0));
}

/** Makes a {@link Claim} of a Ticket that was taken. */
export function createClaim(context: Context, { entry, ticket, brief }: Taken): Claim {
  const { id } = entry.lease;
  const lost = new AbortController();
  let hold: Hold | undefined;
  let ending = false;

  async function watched(report: Promise<ClaimReport>): Promise<ClaimReport> {
    try {
      return await report;
    } catch (error) {
      if (isFleetgateError(error, "claim-lost")) lost.abort(error);
      throw error;
    }
  }

  /** Giving back must work after the fleet's signal has fired, as that is when it is most needed. */
  async function last(act: (context: Context) => Promise<ClaimReport>): Promise<ClaimReport> {
    ending = true;
    try {
      const report = await watched(act({ ...context, signal: undefined }));
      hold?.stop();
      return report;
    } finally {
      ending = false;
    }
  }

  function keepAlive(): () => void {
    hold?.stop();
    if (context.signal?.aborted) return () => {};
    const own = holdClaim(context, entry);
    hold = own;
    // To the keeper, a Claim that its holder is ending looks like one that is lost.
    const onLost = () => ending || lost.abort(own.signal.reason);
    if (own.signal.aborted) onLost();
    own.signal.addEventListener("abort", onLost);
    context.signal?.addEventListener("abort", own.stop, { signal: own.ended });
    return own.stop;
  }

  return {
    id,
    ticket,
    brief,
    branch: entry.lease.branch,
    signal: lost.signal,
    keepAlive,
    renew: (options) => watched(renew(context, id, options)),
    grade: (grading) => watched(recordGrades(context, id, grading)),
    deliver: () => last((context) => deliver(context, id)),
    release: (options) => last((context) => release(context, id, options)),
    handOff: (options) => last((context) => handOff(context, id, options)),
    toJSON: () => id,
    ...{ toString: () => id },
  };
}

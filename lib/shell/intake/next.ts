import type { Paused } from "../../core/claims/pause.ts";
import { reworkIn } from "../../core/claims/rework.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { type Gate, gateClosed } from "../../core/gate/verdict.ts";
import type { Skipped, Ticket } from "../../core/tickets/frontier.ts";
import { type Claim, createClaim, type Taken } from "../claims/claim.ts";
import { ttlSchema } from "../config/schema.ts";
import type { Context, DryRun } from "../context.ts";
import { laneNamed } from "../gate/lanes.ts";
import { checkRepository } from "../issues/repository.ts";
import { distinctNumbers } from "../issues/subjects.ts";
import { postWarnings } from "../tickets/guard.ts";
import { validate } from "../validate.ts";
import { createIntake } from "./intake.ts";
import { isStillHeld } from "./take.ts";

/** What to claim, and how. */
export interface NextOptions extends DryRun {
  /** Take one of these only. */
  readonly numbers?: readonly number[];
  /** How long the Claim lasts unless renewed, such as `"2h"`. Default: `claims.ttl`. */
  readonly ttl?: string;
  /** The kind of work. An internal Lane takes only Tickets with its label, and needs no slot. Default: `backlog`. */
  readonly lane?: string;
  /** With nothing to take, a closed Gate or a pause, wait until there is something. */
  readonly wait?: boolean;
}

/** A Claim with its Ticket and brief, or nulls; and what was passed over on the way. A dry run has a Ticket and no Claim. */
export type Next = {
  readonly skipped: readonly Skipped[];
  /** Present when a closed Gate is why nothing was claimed. */
  readonly gate?: Gate;
  /** Present when a pause is why nothing was claimed. */
  readonly paused?: Paused;
  /** Present when the Ticket is Rework: why its pull request needs its agent again. */
  readonly rework?: readonly { readonly kind: string }[];
} & (
  | { readonly claim: Claim; readonly ticket: Ticket; readonly brief: string; readonly branch: string }
  | { readonly claim: null; readonly ticket: Ticket | null; readonly brief: null }
);

/** Claims the next Ticket. */
export async function next(context: Context, options: NextOptions = {}): Promise<Next> {
  const { dryRun } = options;
  const numbers = distinctNumbers(options.numbers ?? []);
  const ttl =
    options.ttl === undefined ? context.config.claims.ttl : validate(ttlSchema, options.ttl, "The ttl");
  const lane = laneNamed(context, options.lane);
  const waits = Boolean(options.wait) && !dryRun;
  await checkRepository(context);

  const taken: Taken[] = [];
  const intake = createIntake(context, {
    ttl,
    lane,
    waits,
    dryRun,
    managed: false,
    named: async () => numbers,
    room: () => 1 - taken.length,
    onTaken: (one) => taken.push(one),
  });

  let told: string | undefined;
  for (;;) {
    await intake.take().catch((error) => {
      if (!waits || !isFleetgateError(error, "gate-closed")) throw error;
    });
    const { frontier, skipped, warnings } = intake.left;
    // The answer, and above all a Claim, must reach the caller whatever becomes of these.
    if (!dryRun) await postWarnings(context, warnings, { patient: false }).catch(() => {});

    const one = taken.pop();
    if (one && (await isStillHeld(context, one)))
      return {
        claim: createClaim(context, one),
        ticket: one.ticket,
        brief: one.brief,
        branch: one.entry.lease.branch,
        skipped,
        ...reworkIn(one.entry),
      };
    if (one) continue;
    if (!waits) {
      const ticket = frontier.find(({ number }) => number === intake.wouldTake) ?? null;
      const { closed: gate, paused } = intake;
      return { claim: null, ticket, brief: null, skipped, gate, ...(paused && { paused }) };
    }
    const message = intake.closed && gateClosed(intake.closed).message;
    if (message && message !== told) context.emit({ type: "gate", message });
    told = message;
    await intake.change();
  }
}

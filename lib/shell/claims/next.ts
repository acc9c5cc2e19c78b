import { isFleetgateError } from "../../core/errors.ts";
import { type Gate, gateClosed } from "../../core/gate/verdict.ts";
import type { Skipped, Ticket } from "../../core/tickets/frontier.ts";
import { ttlSchema } from "../config/schema.ts";
import type { Context, DryRun } from "../context.ts";
import { laneNamed, requireOpenLane } from "../gate/lanes.ts";
import { createAdmission } from "../gate/slots.ts";
import { postWarnings } from "../tickets/guard.ts";
import { distinctNumbers } from "../tickets/subjects.ts";
import { validate } from "../validate.ts";
import { type Claim, createClaim } from "./claim.ts";
import { lostSince } from "./holding.ts";
import { checkRepository } from "./repository.ts";
import { awaitSupply, sweepAndSurvey } from "./supply.ts";
import { leaseFirst, type Terms, takeFrom } from "./take.ts";
import { createWatch } from "./watch.ts";

/** What to claim, and how. */
export interface NextOptions extends DryRun {
  /** Take one of these only. */
  readonly numbers?: readonly number[];
  /** How long the Claim lasts unless renewed, such as `"2h"`. Default: `claims.ttl`. */
  readonly ttl?: string;
  /** The kind of work. An internal Lane needs no slot in the queue. Default: `backlog`. */
  readonly lane?: string;
  /** With nothing to take, or a closed Gate, wait until there is something. */
  readonly wait?: boolean;
}

/** A Claim with its Ticket and brief, or nulls; and what was passed over on the way. A dry run has a Ticket and no Claim. */
export type Next = {
  readonly skipped: readonly Skipped[];
  /** Present when a closed Gate is why nothing was claimed. */
  readonly gate?: Gate;
} & (
  | { readonly claim: Claim; readonly ticket: Ticket; readonly brief: string }
  | { readonly claim: null; readonly ticket: Ticket | null; readonly brief: null }
);

/** Claims the next Ticket. */
export async function next(context: Context, options: NextOptions = {}): Promise<Next> {
  const numbers = distinctNumbers(options.numbers ?? []);
  const ttl =
    options.ttl === undefined ? context.config.claims.ttl : validate(ttlSchema, options.ttl, "The ttl");
  const lane = laneNamed(context, options.lane);
  const watch = options.wait && !options.dryRun ? createWatch(context) : undefined;
  await checkRepository(context);

  for (let best = true; ; ) {
    await watch?.mark();
    try {
      await requireOpenLane(context, lane);
    } catch (error) {
      if (!watch || !isFleetgateError(error, "gate-closed")) throw error;
      await watch.change();
      continue;
    }
    const survey = await sweepAndSurvey(context, numbers, { dryRun: options.dryRun, best });
    const admission = createAdmission(context, lane);
    const terms: Terms = { ttl, managed: false, admit: admission.admit };
    if (options.dryRun) {
      const leasing = await leaseFirst(context.rehearsal(), survey.frontier, terms);
      const ticket = survey.frontier.find(({ number }) => number === leasing?.entry.number) ?? null;
      return { claim: null, ticket, brief: null, skipped: survey.skipped, gate: admission.closed };
    }

    const { taken, skipped } = await takeFrom(context, survey, terms);
    // The answer, and above all a Claim, must reach the caller whatever becomes of these.
    const warn = () => postWarnings(context, survey.warnings, { patient: false }).catch(() => {});
    if (taken) {
      const { entry, ticket, brief } = taken;
      const claimedAt = context.clock.now();
      await warn();
      if (await lostSince(context, entry.lease.id, claimedAt)) continue;
      return {
        claim: createClaim(context, { id: entry.lease.id, ticket, brief }, ttl),
        ticket,
        brief,
        skipped,
      };
    }
    // Rivals took the whole shortlist.
    best = survey.unread === 0 || admission.closed !== undefined;
    if (!best) continue;
    await warn();
    if (!watch) return { claim: null, ticket: null, brief: null, skipped, gate: admission.closed };
    if (admission.closed) context.emit({ type: "gate", message: gateClosed(admission.closed).message });
    await awaitSupply(context, watch, { last: { ...survey, skipped }, closed: Boolean(admission.closed) });
  }
}

import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { type Gate, gateClosed } from "../../core/gate/verdict.ts";
import { renamed, sameName } from "../../core/names.ts";
import type { Frontier, Skipped, Ticket } from "../../core/tickets/frontier.ts";
import { listOf } from "../../core/words.ts";
import { ttlSchema } from "../config/schema.ts";
import type { Context, DryRun } from "../context.ts";
import { laneNamed, requireOpenLane } from "../gate/lanes.ts";
import { createAdmission } from "../gate/slots.ts";
import { awaitRoom } from "../pace/room.ts";
import { type Survey, surveyTickets } from "../tickets/frontier.ts";
import { postWarnings } from "../tickets/guard.ts";
import { distinctNumbers } from "../tickets/subjects.ts";
import { validate } from "../validate.ts";
import { type Claim, createClaim } from "./claim.ts";
import { holding } from "./holder.ts";
import { type SweepReport, sweep } from "./sweep.ts";
import { leaseFirst, showClaim, type Taken, type Terms } from "./take.ts";
import { createWatch } from "./watch.ts";

/** If warnings have held a new Claim up for this long, a person may have taken it away meanwhile. */
const STALE_CLAIM_MS = 5000;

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

/** A Claim with its Ticket and brief, or nulls; and what was passed over. A dry run has a Ticket and no Claim. */
export type Next = {
  readonly skipped: readonly Skipped[];
  /** Present when a closed Gate is why nothing was claimed. */
  readonly gate?: Gate;
} & (
  | { readonly claim: Claim; readonly ticket: Ticket; readonly brief: string }
  | { readonly claim: null; readonly ticket: Ticket | null; readonly brief: null }
);

/** Throws unless the repository has the labels that Claims move between, under the name that it was given. */
export async function checkRepository({ platform, config: { labels }, repo }: Context): Promise<void> {
  const { name, labels: present } = await platform.repository(repo());
  if (!sameName(name, repo())) throw renamed(repo(), name);
  const missing = [labels["ready-for-agent"], labels["in-progress"], labels["ready-for-human"]].filter(
    (label) => !present.has(label.toLowerCase()),
  );
  if (missing.length > 0)
    throw new FleetgateError(
      "missing-label",
      `${repo()} lacks the label ${listOf(missing)}`,
      'Run "fleetgate init".',
    );
}

/** Sweeps, then grades. What the sweep gave back is read directly, as listings lag. */
export async function sweepAndSurvey(
  context: Context,
  numbers: readonly number[],
  options: DryRun & { except?: readonly number[] } = {},
): Promise<Survey & SweepReport> {
  const seen = await context.board().read();
  const { swept } = await sweep(context, { dryRun: options.dryRun, except: options.except, seen });
  const survey = await surveyTickets(
    context,
    numbers,
    swept.filter(({ outcome }) => outcome === "released").map(({ number }) => number),
    swept.length > 0 ? undefined : seen,
  );
  return { ...survey, swept };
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
    rest = rest.filter(({ number }) => number !== leasing.entry.number);
    try {
      const result = await showClaim(context, leasing);
      if ("entry" in result) return { taken: result, skipped: passed };
      passed.push(result);
    } catch (error) {
      // This worker was so slow that its intent was swept up.
      if (!isFleetgateError(error, "claim-lost")) throw error;
    }
  }
}

/** Claims the next Ticket. */
export async function next(context: Context, options: NextOptions = {}): Promise<Next> {
  const numbers = distinctNumbers(options.numbers ?? []);
  const ttl =
    options.ttl === undefined ? context.config.claims.ttl : validate(ttlSchema, options.ttl, "The ttl");
  const lane = laneNamed(context, options.lane);
  const watch = options.wait && !options.dryRun ? createWatch(context) : undefined;
  await checkRepository(context);

  for (;;) {
    await watch?.mark();
    try {
      await requireOpenLane(context, lane);
    } catch (error) {
      if (!watch || !isFleetgateError(error, "gate-closed")) throw error;
      await watch.change();
      continue;
    }
    const survey = await sweepAndSurvey(context, numbers, options);
    const admission = createAdmission(context, lane);
    const terms: Terms = { ttl, managed: false, admit: admission.admit };
    if (options.dryRun) {
      const leasing = await leaseFirst(context.rehearsal(), survey.frontier, terms);
      const ticket = survey.frontier.find(({ number }) => number === leasing?.entry.number) ?? null;
      return { claim: null, ticket, brief: null, skipped: survey.skipped, gate: admission.closed };
    }

    const { taken, skipped } = await takeFrom(context, survey, terms);
    if (taken) {
      const { entry, ticket, brief } = taken;
      const claimedAt = context.clock.now();
      // The Claim is made, and must reach its holder whatever becomes of these.
      await postWarnings(context, survey.warnings, { patient: false }).catch(() => {});
      const isLost = (error: unknown) => isFleetgateError(error, "claim-lost");
      const late = context.clock.now() - claimedAt > STALE_CLAIM_MS;
      if (late && (await holding(context, entry.lease.id).then(() => false, isLost))) continue;
      return {
        claim: createClaim(context, { id: entry.lease.id, ticket, brief }, ttl),
        ticket,
        brief,
        skipped,
      };
    }
    if (!watch) return { claim: null, ticket: null, brief: null, skipped, gate: admission.closed };
    if (admission.closed) context.emit({ type: "gate", message: gateClosed(admission.closed).message });
    await watch.change({ ...survey, skipped });
  }
}

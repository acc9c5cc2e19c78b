import { lastServedAt } from "../../core/claims/history.ts";
import type { Paused } from "../../core/claims/pause.ts";
import { reworkIn } from "../../core/claims/rework.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { type Gate, gateClosed } from "../../core/gate/gate.ts";
import { type InRepo, inRepo, type WithFailures, withFailures } from "../../core/repos.ts";
import type { Skipped, Ticket } from "../../core/tickets/frontier.ts";
import { type Claim, createClaim, type Taken } from "../claims/claim.ts";
import { ttlSchema } from "../config/schema.ts";
import type { Context, DryRun } from "../context.ts";
import { laneNamed } from "../gate/lanes.ts";
import { checkedRepositories } from "../issues/repository.ts";
import { numbersFor, repoFailureOf, type Several } from "../repos.ts";
import { eitherSignal } from "../signals.ts";
import { postWarnings } from "../tickets/guard.ts";
import { trimmedName, validate } from "../validate.ts";
import { createIntake, type Intake } from "./intake.ts";
import { isStillHeld } from "./take.ts";

/** What to claim, and how. */
export interface NextOptions extends DryRun {
  /** Take one of these only. */
  readonly numbers?: readonly number[];
  /** Take only a Ticket with this label. */
  readonly label?: string;
  /** How long the Claim lasts unless renewed, such as `"2h"`. Default: `claims.ttl`. */
  readonly ttl?: string;
  /** The kind of work. An internal Lane takes only Tickets with its label, and needs no slot. Default: `backlog`. */
  readonly lane?: string;
  /** With nothing to take, a closed Gate or a pause, wait until there is something. */
  readonly wait?: boolean;
}

/** A Claim with its Ticket and brief, or nulls; and what was passed over on the way. A dry run has a Ticket and no Claim. */
export type Next = WithFailures & {
  readonly skipped: readonly InRepo<Skipped>[];
  /** Present when a closed Gate is why nothing was claimed. */
  readonly gate?: Gate;
  /** Present when a pause is why nothing was claimed. */
  readonly paused?: Paused;
  /** Present when the Ticket is Rework: why its pull request needs its agent again. */
  readonly rework?: readonly { readonly kind: string }[];
} & (
    | {
        readonly claim: Claim;
        readonly ticket: InRepo<Ticket>;
        readonly brief: string;
        readonly branch: string;
      }
    | { readonly claim: null; readonly ticket: InRepo<Ticket> | null; readonly brief: null }
  );

/** One repository that `next` may take from. */
interface Source {
  readonly context: Context;
  readonly intake: Intake;
}

/** The repository that has gone longest without a Claim is first, so that an agent's loop starves none. */
async function inTurn(sources: readonly Source[]): Promise<readonly Source[]> {
  if (sources.length === 1) return sources;
  const servedAt = async ({ context }: Source) =>
    lastServedAt((await context.boardOf(context.repo()).read(context)).state, context.repo());
  // One that cannot be read is tried last, and its failure is told then.
  const times = await Promise.all(sources.map((source) => servedAt(source).catch(() => Number.MAX_VALUE)));
  const timeOf = (source: Source) => times[sources.indexOf(source)] as number;
  return sources.toSorted((a, b) => timeOf(a) - timeOf(b));
}

/** Resolves when any of `sources` is worth another try. A failure among several shows again in that try. */
async function anyChange(sources: readonly Source[], signal: AbortSignal | undefined): Promise<void> {
  const done = new AbortController();
  const either = eitherSignal(done.signal, signal);
  try {
    await Promise.any(sources.map(({ intake }) => intake.change(either)));
  } catch (error) {
    throw (error as AggregateError).errors[0];
  } finally {
    done.abort();
  }
}

/** Why none of `sources` gave a Claim. A dry run has the Ticket that it would have taken. */
function nothingFrom(sources: readonly Source[]) {
  const intakes = sources.map(({ intake }) => intake);
  const [ticket = null] = sources.flatMap(({ context, intake }) =>
    inRepo(context.repo(), intake.left.frontier).filter(({ number }) => number === intake.wouldTake),
  );
  const paused = intakes.every(({ paused }) => paused) ? intakes[0]?.paused : undefined;
  const gate = ticket ? undefined : intakes.find(({ closed }) => closed)?.closed;
  return { claim: null, ticket, brief: null, gate, ...(paused && { paused }) };
}

/** Claims the next Ticket, in the first of the repositories that has one. */
export async function next(contexts: Several<Context>, options: NextOptions = {}): Promise<Next> {
  const [first] = contexts;
  const { dryRun } = options;
  const numbers = numbersFor(contexts, options.numbers);
  const ttl =
    options.ttl === undefined ? first.config.claims.ttl : validate(ttlSchema, options.ttl, "The ttl");
  const lane = laneNamed(first, options.lane);
  const only = options.label === undefined ? undefined : validate(trimmedName, options.label, "The label");
  const waits = Boolean(options.wait) && !dryRun;
  const checked = await checkedRepositories(contexts, { waits });

  const taken: Taken[] = [];
  const sources: Source[] = checked.answers.map((context) => ({
    context,
    intake: createIntake(context, {
      ttl,
      lane,
      only,
      waits,
      dryRun,
      managed: false,
      named: async () => numbers,
      room: () => 1 - taken.length,
      onTaken: (one) => taken.push(one),
      onClosed: (closed) => {
        for (const { intake } of sources) intake.unblock(closed);
      },
    }),
  }));

  /** Takes a Ticket from one repository, if it has one. */
  async function takeFrom({ context, intake }: Source): Promise<Taken | undefined> {
    for (;;) {
      await intake.take().catch((error) => {
        if (!waits || !isFleetgateError(error, "gate-closed")) throw error;
      });
      // The answer, and above all a Claim, must reach the caller whatever becomes of these.
      if (!dryRun) await postWarnings(context, intake.left.warnings, { patient: false }).catch(() => {});
      const one = taken.pop();
      if (!one || (await isStillHeld(context, one))) return one;
    }
  }

  let told: string | undefined;
  const toldOfFailure = new Set<string>();
  for (;;) {
    const tried: Source[] = [];
    const failed = [...checked.failed];
    const errors: unknown[] = [];
    const passedOver = () => ({
      skipped: tried.flatMap(({ context, intake }) => inRepo(context.repo(), intake.left.skipped)),
      ...withFailures(failed),
    });
    for (const source of await inTurn(sources)) {
      const { context, intake } = source;
      try {
        const one = await takeFrom(source);
        tried.push(source);
        if (intake.wouldTake !== undefined) break;
        if (!one) continue;
        return {
          claim: createClaim(context, one),
          ticket: { repo: context.repo(), ...one.ticket },
          brief: one.brief,
          branch: one.entry.lease.branch,
          ...passedOver(),
          ...reworkIn(one.entry),
        };
      } catch (error) {
        errors.push(error);
        failed.push(repoFailureOf(context, error));
      }
    }
    if (tried.length === 0) throw errors[0];
    const nothing = nothingFrom(tried);
    if (!waits) return { ...nothing, ...passedOver() };
    for (const { repo, message } of failed) {
      if (!toldOfFailure.has(repo)) first.emit({ type: "notice", repo, message: `passed over: ${message}` });
      toldOfFailure.add(repo);
    }
    const message = nothing.gate && gateClosed(nothing.gate).message;
    if (message && message !== told) first.emit({ type: "gate", message });
    told = message;
    await anyChange(tried, first.signal);
  }
}

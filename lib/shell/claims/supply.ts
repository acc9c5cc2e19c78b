import { resumable } from "../../core/claims/board.ts";
import type { Context, DryRun } from "../context.ts";
import { gate } from "../gate/queue.ts";
import {
  FEW_CANDIDATES,
  NO_SURVEY,
  type Survey,
  sizeOf,
  surveyBest,
  surveyTickets,
} from "../tickets/frontier.ts";
import { type SweepReport, sweep } from "./sweep.ts";
import type { Watch } from "./watch.ts";

/** What to look at. */
export interface SupplyOptions extends DryRun {
  /** Tickets that the caller holds and looks after itself. */
  readonly except?: readonly number[];
  /** One Ticket is enough. */
  readonly best?: boolean;
}

/** Sweeps, and returns what a survey that follows should know. What was given back is read directly, as listings lag. */
async function sweepFirst(context: Context, { dryRun, except }: SupplyOptions) {
  const seen = await context.board().read();
  const { swept } = await sweep(context, { dryRun, except, seen });
  const unlisted = swept.filter(({ outcome }) => outcome === "released").map(({ number }) => number);
  return { swept, unlisted, seen: swept.length > 0 ? undefined : seen };
}

/** Sweeps, then grades. */
export async function sweepAndSurvey(
  context: Context,
  numbers: readonly number[],
  options: SupplyOptions,
): Promise<Survey & SweepReport> {
  const { swept, ...known } = await sweepFirst(context, options);
  const survey =
    options.best && numbers.length === 0
      ? surveyBest(context, known)
      : surveyTickets(context, numbers, known);
  return { ...(await survey), swept };
}

/** Where a worker that found nothing to take stands. */
export interface Waiting extends Pick<SupplyOptions, "except"> {
  readonly last: Survey;
  /** Whether the Gate is what turned it away. */
  readonly closed: boolean;
  readonly signal?: AbortSignal;
  onSwept?(swept: SweepReport["swept"]): void;
}

/**
 * Resolves when the Frontier is worth reading again. A large one is not, while the Gate stays closed and no Ticket
 * can do without a slot: a few waiters would otherwise spend all of an identity's points.
 */
export async function awaitSupply(context: Context, watch: Watch, waiting: Waiting): Promise<void> {
  const { last, closed, signal } = waiting;
  await watch.change(last, signal);
  while (closed && sizeOf(last) > FEW_CANDIDATES) {
    await watch.mark();
    const { swept, seen: unchanged } = await sweepFirst(context, waiting);
    waiting.onSwept?.(swept);
    const seen = unchanged ?? (await context.board().read());
    if ((await gate(context, seen)).open) return;
    const numbers = resumable(seen.state, context.repo(), seen.now);
    const slotless = numbers.length > 0 ? await surveyTickets(context, numbers, { seen }) : NO_SURVEY;
    if (slotless.frontier.length > 0) return;
    await watch.change(slotless, signal);
  }
}

import type { Ending, Leased } from "../../core/claims/board.ts";
import { type Paused, pausedOf } from "../../core/claims/pause.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Context, DryRun } from "../context.ts";
import { deliveredOn } from "../issues/reworks.ts";
import { distinctNumbers } from "../issues/subjects.ts";
import { retryThroughOutage } from "../waiting.ts";
import { type Converged, converge, type Request, viewsOf } from "./converge.ts";

/** What became of each delivered Ticket. One that is still `delivered` says what it waits for. */
export interface LandReport {
  readonly tickets: readonly {
    readonly number: number;
    /** `not-delivered` is a Ticket that was named, and has nothing to land. */
    readonly outcome: Ending | "not-delivered";
    readonly why?: string;
  }[];
  /** Present when a pause kept them from landing. */
  readonly paused?: Paused;
}

const wishToLand = ({
  number,
  lease,
}: Pick<Leased, "number"> & { lease: Pick<Leased["lease"], "id"> }): Request => ({
  number,
  claim: lease.id,
  wish: { type: "land" },
  quiet: true,
});

/** Whether a landing can go no further until the fleet is resumed. */
export const isHeldByPause = ({ pause, outcome, rework }: Converged): boolean =>
  pause !== undefined && outcome === "delivered" && !rework;

/** Looks at delivered Tickets together, and takes each as far toward its merge as it can go now, oldest first. */
export async function landOnce(
  context: Context,
  wanted: (entry: Leased) => boolean,
  { dryRun }: DryRun = {},
): Promise<(Converged & { readonly before: Leased })[]> {
  const board = await context.boardOf(context.repo()).read(context);
  const since = ({ lease }: Leased) => lease.checked?.at ?? lease.since;
  const entries = deliveredOn(context, board)
    .filter(wanted)
    .sort((a, b) => since(a) - since(b));
  const results = [];
  for (const [i, view] of (await viewsOf(context, entries, board.now, { landing: true })).entries()) {
    const before = entries[i] as Leased;
    const seen = { ...view, pause: board.state.pause };
    results.push({ ...(await converge(context, { ...wishToLand(before), seen, dryRun })), before });
  }
  return results;
}

/** Lands every delivered Ticket that is ready, or only `numbers`. It waits for no check. */
export async function land(
  context: Context,
  numbers: readonly number[] = [],
  { dryRun }: DryRun = {},
): Promise<LandReport> {
  const named = distinctNumbers(numbers);
  const results = await landOnce(context, ({ number }) => named.length === 0 || named.includes(number), {
    dryRun,
  });
  const tickets = results.map(
    ({ before: { number }, outcome = "delivered", why, effect, lost }): LandReport["tickets"][number] => {
      if (effect?.type === "merge") return { number, outcome: "merged" };
      return {
        number,
        outcome,
        why: effect && outcome === "delivered" ? `it would send: ${effect.type}` : (why ?? lost),
      };
    },
  );
  const missing = named.filter((number) => !tickets.some((ticket) => ticket.number === number));
  const others = missing.map(
    (number) =>
      ({ number, outcome: "not-delivered", why: "the fleet has no delivered pull request for it" }) as const,
  );
  const pause = results.find(isHeldByPause)?.pause;
  return {
    tickets: [...tickets, ...others].sort((a, b) => a.number - b.number),
    ...(pause && { paused: pausedOf(pause) }),
  };
}

/**
 * Reconciles a delivered Ticket with the wish to land, until it ends, needs its agent or a person, or time runs out.
 *
 * @param outwaitPause Says whether to go on, once a pause that holds the landing is over.
 */
export async function followLanding(
  context: Context,
  delivered: Converged,
  claim: string,
  outwaitPause: () => Promise<boolean>,
): Promise<Converged> {
  const { clock, signal } = context;
  const request = wishToLand({ number: delivered.entry.number, lease: { id: claim } });
  let last = delivered;
  let lookAt = last.lookAgainAt ?? clock.now() + last.skew;
  try {
    for (;;) {
      await clock.sleep(lookAt - last.skew - clock.now(), signal);
      const depth = { previous: new Map([[request.number, last.observed]]) };
      last = await retryThroughOutage(context, () => converge(context, { ...request, depth }));
      if (last.lookAgainAt === undefined && !(isHeldByPause(last) && (await outwaitPause()))) return last;
      lookAt = last.lookAgainAt ?? clock.now() + last.skew;
    }
  } catch (error) {
    if (signal?.aborted) return { ...last, why: "the Run was stopped" };
    // One pull request that GitHub will not deal with is left for a later look.
    if (isFleetgateError(error, "github-refused")) return { ...last, why: error.message };
    throw error;
  }
}

import { renamedLabels } from "../../core/claims/agreement.ts";
import { type Board, isDelivered, type Leased } from "../../core/claims/board.ts";
import { gradable } from "../../core/claims/grades.ts";
import { claimId } from "../../core/claims/ids.ts";
import type { Sent } from "../../core/claims/situation.ts";
import type { Queue } from "../../core/gate/admission.ts";
import type { Gate } from "../../core/gate/gate.ts";
import { chooseClaims, isFree, type Leasing, type Wanted } from "../../core/gate/slots.ts";
import type { Skipped } from "../../core/tickets/frontier.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import { type Taken, takenFrom } from "../claims/claim.ts";
import { QUICK } from "../claims/commands.ts";
import { converge, isFresh } from "../claims/converge.ts";
import type { Context, DryRun } from "../context.ts";
import { readQueueIfKnown, reportObserved } from "../gate/queue.ts";
import { forkOf } from "../issues/repository.ts";
import type { AsOf } from "../records/record.ts";
import { randomId } from "../runtime.ts";

/** How Tickets are to be held. */
export interface Terms extends DryRun {
  readonly ttl: number;
  /** Whether a Run holds them. */
  readonly managed: boolean;
  /** Whether their branches will be checked out, so that any pull request that came from one must be known. */
  readonly checksOut?: boolean;
  /** The label that they must carry. */
  readonly label?: string;
  /** The branch that their work goes into, if not the default. */
  readonly base?: string;
}

/** What came of asking the board for Tickets. */
export interface Leases {
  readonly leasings: readonly Leasing[];
  readonly gate?: Gate;
  /** Whether the Gate turned the last free Ticket away. */
  readonly refused: boolean;
  /** The store's time less the Clock's. */
  readonly skew: number;
}

/** Leases up to `most` of `tickets` in one swap. */
export async function leaseBest(
  context: Context,
  tickets: readonly Wanted[],
  { most, slots, ttl, managed, base, dryRun }: Terms & { most: number; slots: boolean },
): Promise<Leases> {
  const { config, clock } = context;
  const board = context.boardOf(context.repo());
  const login = await context.platform.viewer(context);
  const fork = await forkOf(context);
  const leaseFor = ({ number, criteria }: Wanted) => {
    const worker = randomId(context, 6);
    return {
      worker,
      lease: {
        id: claimId(number, worker),
        login,
        host: context.hostName(),
        criteria: criteria && gradable(criteria),
        ttl,
        managed,
        base,
        fork,
        labels: renamedLabels(config.labels),
      },
    };
  };
  const counts = slots && config.gate.mode !== "off";
  let counted: { queue: Queue | undefined; handovers: number } | undefined;

  for (;;) {
    // Until a slot is given up, any pull request opened since the queue was read is still counted, by its slot.
    const answer = await board.commit<Leases | AsOf<Board>>(context, (state, now) => {
      const mustCount = counts && counted?.handovers !== state.handovers;
      if (mustCount && tickets.some((ticket) => isFree(state, ticket, now)))
        return { result: { state, now } };
      const { moves, ...chosen } = chooseClaims(
        state,
        { tickets, most, slots, queue: counted?.queue, leaseFor },
        config,
        now,
      );
      return { moves: dryRun ? [] : moves, result: { ...chosen, skew: now - clock.now() } };
    });
    if ("leasings" in answer) {
      if (answer.gate) reportObserved(context, answer.gate);
      return answer;
    }
    counted = { queue: await readQueueIfKnown(context, answer), handovers: answer.state.handovers };
  }
}

/**
 * Assesses a leased Ticket afresh, and shows the Claim on its issue. It returns why it was given back, if it no longer
 * passes; or nothing, if this worker was so slow that it lost the lease or its slot.
 *
 * @param surveyed The issue as the Frontier had it, which saves a read before the write's turn.
 */
export async function showClaim(
  context: Context,
  { before, entry }: Leasing,
  { checksOut, label, skew, surveyed }: Terms & { skew: number; surveyed?: Subject },
): Promise<Taken | Skipped | { handedOff: true } | undefined> {
  const { number, lease } = entry as Leased;
  const wish = { type: "claim", before, slot: lease.slot, label } as const;
  const depth = { ...QUICK, branch: checksOut ? "thoroughly" : "quickly" } as const;
  const request = { number, claim: lease.id, worker: lease.worker, sent: [] as Sent[], depth, quiet: true };
  // The issue of Rework, of a Stranded Ticket or of work in a fork may need no write, and would then never be read again.
  const observed = before.lease || lease.fork ? undefined : surveyed && { subject: surveyed };
  const seen = observed && { entry, observed, skew, at: context.clock.now() };

  const result = await converge(context, { ...request, wish, seen }).catch(async (error) => {
    // If this fails too, the intent lapses and a sweep gives it back.
    await converge({ ...context, signal: undefined }, { ...request, wish: { ...wish, abandon: true } }).catch(
      () => {},
    );
    throw error;
  });
  if (result.outcome === "handed-off" && before.lease && isDelivered(before.lease))
    return { handedOff: true };
  if (result.refusal) return { number, title: result.observed.subject?.issue.title, ...result.refusal };
  if (result.lost || result.entry.lease?.phase !== "held") return undefined;
  const taken = await takenFrom(context, result);
  return (await isStillHeld(context, taken)) ? taken : undefined;
}

/** Whether a new Claim is still good. Its issue is read again only after a hold-up. */
export async function isStillHeld(context: Context, { entry, readAt }: Taken): Promise<boolean> {
  if (isFresh(context, { at: readAt })) return true;
  const request = {
    number: entry.number,
    claim: entry.lease.id,
    wish: { type: "hold" },
    depth: QUICK,
  } as const;
  // The Claim is made, and must reach its holder whatever becomes of this look.
  return converge(context, request).then(
    ({ lost }) => !lost,
    () => true,
  );
}

import type { Grading } from "../../core/claims/grades.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Ticket } from "../../core/tickets/frontier.ts";
import type { Context } from "../context.ts";
import { stretchMs } from "../pace/room.ts";
import { handOff, type ReleaseOptions, release } from "./give-back.ts";
import { type ClaimReport, deliver, grade, renew } from "./holder.ts";

/** A lease on one Ticket. In JSON and in a template it is its id. */
export interface Claim {
  /** Such as `12-k3f9x2`. Any process can act on the Claim by it. */
  readonly id: string;
  readonly ticket: Ticket;
  /** All that an agent needs, as Markdown. */
  readonly brief: string;
  /** Fires when the Claim is found to be lost, with the error as its reason. */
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

/** Makes a {@link Claim} of a lease that lasts `ttl` milliseconds. */
export function createClaim(
  context: Context,
  { id, ticket, brief }: Pick<Claim, "id" | "ticket" | "brief">,
  ttl: number,
): Claim {
  const lost = new AbortController();
  let renewing = new AbortController();

  async function watched(act: () => Promise<ClaimReport>): Promise<ClaimReport> {
    try {
      return await act();
    } catch (error) {
      if (isFleetgateError(error, "claim-lost")) lost.abort(error);
      throw error;
    }
  }

  /** Giving back must work after the fleet's signal has fired, as that is when it is most needed. */
  async function last(act: (context: Context) => Promise<ClaimReport>): Promise<ClaimReport> {
    const report = await watched(() => act({ ...context, signal: undefined }));
    renewing.abort();
    return report;
  }

  async function renewUntil(stop: AbortSignal): Promise<void> {
    for (;;) {
      await context.clock.sleep(ttl / 3, stop);
      try {
        if ((await renew(context, id, {}, await stretchMs(context))).outcome === "delivered") return;
      } catch (error) {
        // Any other failure is tried again; the lease has two more chances before it lapses.
        if (isFleetgateError(error, "claim-lost") && !stop.aborted) return lost.abort(error);
      }
    }
  }

  return {
    id,
    ticket,
    brief,
    signal: lost.signal,
    renew: (options) => watched(() => renew(context, id, options)),
    keepAlive() {
      renewing.abort();
      const own = new AbortController();
      renewing = own;
      renewUntil(
        AbortSignal.any([own.signal, lost.signal, ...(context.signal ? [context.signal] : [])]),
      ).catch(() => {});
      return () => own.abort();
    },
    grade: (grading) => watched(() => grade(context, id, grading)),
    deliver: () => last((context) => deliver(context, id)),
    release: (options) => last((context) => release(context, id, options)),
    handOff: (options) => last((context) => handOff(context, id, options)),
    toJSON: () => id,
    ...{ toString: () => id },
  };
}

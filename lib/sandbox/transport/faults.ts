import { type LoggedRequest, type Reply, toResponse } from "./exchange.ts";

/**
 * What goes wrong.
 *
 * - A reply: it is the answer, and nothing is done. Its headers are laid over the usual `x-ratelimit` ones.
 * - `drop-request`: a network error, and nothing is done.
 * - `drop-reply`: the request takes effect, then a network error.
 * - `partial`: GraphQL data with the last nullable object nulled, and an error for it.
 * - A function: it answers, calling `proceed` if and when the request should take effect.
 */
export type Fault =
  | Reply
  | "drop-request"
  | "drop-reply"
  | "partial"
  | ((request: LoggedRequest, proceed: () => Promise<Response>) => Response | Promise<Response>);

/** A fault, and the requests it strikes. */
export interface Injection {
  /** The default is any request. */
  readonly when?: (request: LoggedRequest) => boolean;
  /** The default is 1. */
  readonly times?: number;
  readonly fault: Fault;
}

/** The faults waiting to strike. */
export interface Faults {
  inject(injection: Injection): () => void;
  /** Uses up one strike of the oldest fault that matches. */
  take(request: LoggedRequest): Fault | undefined;
}

/** Creates an empty set of faults. */
export function createFaults(): Faults {
  const waiting = new Set<Injection & { left: number }>();
  return {
    inject(injection) {
      const entry = { ...injection, left: injection.times ?? 1 };
      if (entry.left > 0) waiting.add(entry);
      return () => void waiting.delete(entry);
    },
    take(request) {
      for (const entry of waiting) {
        if (entry.when && !entry.when(request)) continue;
        if (--entry.left <= 0) waiting.delete(entry);
        return entry.fault;
      }
      return undefined;
    },
  };
}

/** Answers a request under a fault, if any. No response stands for a dropped connection. */
export async function underFault(
  fault: Fault | undefined,
  request: LoggedRequest,
  perform: (partial: boolean) => Reply,
  dress: (reply: Reply) => Reply,
): Promise<Response | undefined> {
  if (typeof fault === "object") return toResponse(dress(fault));
  if (typeof fault === "function") return fault(request, async () => toResponse(dress(perform(false))));
  if (fault === "drop-request") return undefined;
  const reply = perform(fault === "partial");
  return fault === "drop-reply" ? undefined : toResponse(dress(reply));
}

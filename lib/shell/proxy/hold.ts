import { gateClosedTooLong, HOLD_MS, heldTooLong } from "../../core/proxy/refusals.ts";
import type { Context } from "../context.ts";
import type { Exchange, GitHubReply } from "./exchange.ts";

/** A turn that comes at the very end of the hold still has time for its checks. */
const OVERRUN_MS = 3000;
/** How often a request is sent, if each time the answer is a rate limit. */
const TRIES = 3;

/** The context of a request that is being held. Its signal fires when the client leaves, or the time is up. */
export interface Held extends Context {
  /** What is left of the hold, in milliseconds. */
  patience(): number;
}

/** Runs `work` for a client that waits {@link HOLD_MS} at most. */
export async function withHold<T>(
  context: Context,
  left: AbortSignal,
  work: (held: Held) => Promise<T>,
): Promise<T> {
  const { clock } = context;
  const endAt = clock.now() + HOLD_MS;
  const overdue = new AbortController();
  const ended = new AbortController();
  let closedGate: string | undefined;
  clock.sleep(HOLD_MS + OVERRUN_MS, ended.signal).then(
    () => overdue.abort(closedGate ? gateClosedTooLong(closedGate) : heldTooLong(clock.now())),
    () => {},
  );
  try {
    return await work({
      ...context,
      signal: AbortSignal.any([left, overdue.signal]),
      maxWait: HOLD_MS,
      patience: () => Math.max(0, endAt - clock.now()),
      emit(event) {
        if (event.type === "gate") closedGate = event.message;
        if (event.type === "wait") closedGate = undefined;
        context.emit(event);
      },
    });
  } finally {
    ended.abort(null);
  }
}

/** Sends a request. A rate-limit reply stops the fleet. */
export async function sendOrStop<A extends GitHubReply>(
  { brake }: Context,
  exchange: Exchange<A>,
): Promise<A> {
  const answer = await exchange.send();
  // The client is owed its answer, even if the ledger cannot take the stop.
  if (answer.limit) await brake.pull(answer.limit.waitMs).catch(() => {});
  return answer;
}

/** Repeats `attempt`, which waits out any stop, while its answer is a rate limit that left nothing done. */
export async function pastLimits<A extends GitHubReply>(
  mayRepeat: (answer: A) => boolean,
  attempt: () => Promise<A>,
): Promise<A> {
  for (let tries = 1; ; tries++) {
    const answer = await attempt();
    if (!answer.limit || tries === TRIES || !mayRepeat(answer)) return answer;
  }
}

/** Forwards a read, which waits only for a stop. */
export function forwardRead<A extends GitHubReply>(context: Context, exchange: Exchange<A>): Promise<A> {
  const endAt = context.clock.now() + HOLD_MS;
  return pastLimits(
    () => exchange.repeatable,
    async () => {
      await context.brake.wait({ ...context, signal: exchange.left, maxWait: endAt - context.clock.now() });
      return sendOrStop(context, exchange);
    },
  );
}

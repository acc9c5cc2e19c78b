import { type ErrorCode, isFleetgateError, messageOf } from "../core/errors.ts";
import type { Context } from "./context.ts";
import { backoff } from "./runtime.ts";

/** What a wait needs of its call. */
type Waiter = Pick<Context, "clock" | "random" | "signal" | "emit">;

/** Pauses that grow from `firstMs` to `mostMs`. */
export interface Pauses {
  readonly firstMs: number;
  readonly mostMs: number;
}

/** When to try again, and how often. */
export interface RetryOptions extends Pauses {
  readonly tries: number;
  readonly when: (error: unknown) => boolean;
}

/** Calls `act`, which must be safe to repeat, until it succeeds. It is told how many tries have failed. */
export async function retry<T>(
  waiter: Waiter,
  { firstMs, mostMs, tries, when }: RetryOptions,
  act: (failures: number) => Promise<T>,
): Promise<T> {
  const { clock, signal } = waiter;
  for (let failures = 0; ; failures++) {
    try {
      return await act(failures);
    } catch (error) {
      if (!when(error) || failures + 1 === tries || signal?.aborted) throw error;
      const waitMs = backoff(waiter, firstMs, failures, mostMs);
      waiter.emit({ type: "retry", cause: messageOf(error), until: clock.now() + waitMs });
      await clock.sleep(waitMs, signal);
    }
  }
}

const PASSING: ErrorCode[] = ["github-failed", "unconfirmed", "rate-limited", "throttled"];

/** Whether a failure may end by itself. */
export const isOutage = (error: unknown): boolean =>
  isFleetgateError(error) &&
  (PASSING.includes(error.code) || ("passing" in error.details && error.details.passing === true));

/** {@link retry} for about an hour, since nobody is there at night to start a Run again. */
export function retryThroughOutage<T>(waiter: Waiter, act: (failures: number) => Promise<T>): Promise<T> {
  return retry(waiter, { firstMs: 10_000, mostMs: 300_000, tries: 25, when: isOutage }, act);
}

/** How long to go on looking. */
export interface PollOptions extends Pauses {
  /** By the Clock. The last look falls then. */
  readonly endAt?: number;
}

/** Pauses and looks, ever more slowly, until `look` returns something. It returns nothing if time runs out. */
export async function poll<T>(
  { clock, signal }: Pick<Waiter, "clock" | "signal">,
  { firstMs, mostMs, endAt = Number.POSITIVE_INFINITY }: PollOptions,
  look: () => Promise<T | undefined | false>,
): Promise<T | undefined> {
  for (let pause = firstMs; ; pause = Math.min(pause * 1.5, mostMs)) {
    await clock.sleep(Math.min(pause, endAt - clock.now()), signal);
    // Asked first, as a look that began before the end has not seen all that happened by then.
    const last = clock.now() >= endAt;
    const found = await look();
    if (found !== undefined && found !== false) return found;
    if (last) return undefined;
  }
}

/** `Promise.all`, but a failure is thrown only once nothing is still under way. */
export async function allEnded<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

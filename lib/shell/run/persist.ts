import { type ErrorCode, isFleetgateError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { backoff } from "../runtime.ts";

const PASSING: ErrorCode[] = ["github-failed", "unconfirmed", "rate-limited", "throttled"];
const PAUSE_MS = { first: 10_000, most: 300_000 };
/** About an hour of trying. */
const TRIES = 25;

/** Runs `act`, which must be safe to repeat, through an outage: nobody is there at night to start a Run again. */
export async function persist<T>(
  runtime: Context,
  act: () => Promise<T>,
  signal = runtime.signal,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await act();
    } catch (error) {
      const storeDown = isFleetgateError(error) && error.details.passing === true;
      if (!(storeDown || isFleetgateError(error, ...PASSING)) || failures + 1 === TRIES || signal?.aborted)
        throw error;
      const waitMs = backoff(runtime, PAUSE_MS.first, failures, PAUSE_MS.most);
      runtime.emit({ type: "retry", cause: (error as Error).message, until: runtime.clock.now() + waitMs });
      await runtime.clock.sleep(waitMs, signal);
    }
  }
}

import { isFleetgateError } from "../core/errors.ts";
import type { Call } from "./context.ts";

/** A read that is under way, for the call that began it. */
interface Flight<T> {
  readonly owner: Call;
  readonly result: Promise<T>;
  begun: boolean;
}

/** Settles as `work` does, or rejects as soon as `signal` aborts. The work itself goes on. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // A signal of its own, as Node prints a warning at the eleventh listener on one.
    const own = AbortSignal.any(signal ? [signal] : []);
    const abort = () => reject(own.reason);
    own.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => own.removeEventListener("abort", abort));
  });
}

/**
 * Lets calls that want the same thing at the same time share one `read`. Each still answers to its own signal and
 * `maxWait`. One that asks for a `fresh` answer shares only a read that has yet to begin.
 */
export function sharedRead<T>(read: (call: Call) => Promise<T>): (call: Call, fresh?: boolean) => Promise<T> {
  let current: Flight<T> | undefined;

  function begin(owner: Call): Promise<T> {
    const result = Promise.resolve()
      .then(() => {
        flight.begun = true;
        return read(owner);
      })
      .finally(() => {
        if (current === flight) current = undefined;
      });
    const flight: Flight<T> = { owner, result, begun: false };
    current = flight;
    return result;
  }

  return async function join(call, fresh): Promise<T> {
    if (!current || (fresh && current.begun)) return begin(call);
    const { owner, result } = current;
    try {
      return await (owner.signal === call.signal ? result : unlessAborted(result, call.signal));
    } catch (error) {
      call.signal?.throwIfAborted();
      const impatient = isFleetgateError(error, "throttled") && owner.maxWait < call.maxWait;
      if (!owner.signal?.aborted && !impatient) throw error;
      return join(call, fresh);
    }
  };
}

import pTimeout from "p-timeout";

/** Runs `work` once all earlier work of the same `name` has ended. `signal` ends the wait, but never the work. */
export type InLine = <T>(name: string, signal: AbortSignal | undefined, work: () => Promise<T>) => Promise<T>;

/** Creates an {@link InLine}. */
export function createLines(): InLine {
  const lasts = new Map<string, Promise<unknown>>();
  return (name, signal, work) => {
    const ahead = lasts.get(name);
    const result = ahead
      ? pTimeout(ahead, { milliseconds: Number.POSITIVE_INFINITY, signal }).then(work)
      : work();
    const last = Promise.allSettled([ahead, result]).then(() => {
      if (lasts.get(name) === last) lasts.delete(name);
    });
    lasts.set(name, last);
    return result;
  };
}

import type { Clock } from "../../shell/ports/clock.ts";
import type { Store } from "../../shell/ports/store.ts";

/** A Store for one process. It tells the real time, unless it is given a `clock`. */
export function createMemoryStore(clock: Pick<Clock, "now"> = Date): Store {
  const entries = new Map<string, { value: string; version: string; until: number }>();
  let swaps = 0;
  return {
    reach: "process",
    backoffMs: 0,
    lagMs: 0,
    locate: (key) => `${key} in memory`,
    read: async (key) => ({
      value: entries.get(key)?.value,
      version: entries.get(key)?.version,
      now: clock.now(),
    }),
    async swap(key, version, value, keepMs = Number.POSITIVE_INFINITY) {
      if (entries.get(key)?.version !== version) return undefined;
      const now = clock.now();
      if (++swaps % 1000 === 0) for (const [old, { until }] of entries) if (until < now) entries.delete(old);
      entries.set(key, { value, version: String(swaps), until: now + keepMs });
      return String(swaps);
    },
  };
}

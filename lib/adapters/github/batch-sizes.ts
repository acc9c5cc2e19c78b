import { MINUTE_MS } from "../../core/time.ts";
import type { Clock } from "../../shell/ports/clock.ts";

/** GitHub's load varies, so the usual size is tried again after this long. */
const REMEMBERED_MS = 15 * MINUTE_MS;

/** How much each GraphQL operation may ask for at once. A query that times out costs ten seconds, and its points. */
export interface BatchSizes {
  /** `usual`, or less if the operation has timed out lately. */
  most(operation: string, usual: number): number;
  lower(operation: string, size: number): void;
}

/** Creates {@link BatchSizes}. */
export function createBatchSizes(clock: Clock): BatchSizes {
  const lowered = new Map<string, { size: number; until: number }>();
  const most: BatchSizes["most"] = (operation, usual) => {
    const known = lowered.get(operation);
    return known && known.until > clock.now() ? Math.min(known.size, usual) : usual;
  };
  return {
    most,
    lower: (operation, size) =>
      void lowered.set(operation, { size: most(operation, size), until: clock.now() + REMEMBERED_MS }),
  };
}

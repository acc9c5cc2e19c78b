import { HOUR_MS, MINUTE_MS } from "../../core/time.ts";
import type { Clock } from "../../shell/ports/clock.ts";
import type { User } from "../model/records.ts";

/** How many issues, comments, pull requests and transfers one user may make in any minute and any hour. */
export interface ContentLimits {
  readonly minute?: number;
  readonly hour?: number;
}

/**
 * Creates a function that counts a user's creations and returns 0, or counts none of them and returns how
 * many milliseconds must pass before they fit.
 */
export function createContentLimiter(
  clock: Clock,
  limits: ContentLimits | false,
): (user: User, count: number) => number {
  if (!limits) return () => 0;
  const { minute = 80, hour = 500 } = limits;
  const history = new Map<User, number[]>();
  return (user, count) => {
    if (count === 0) return 0;
    const now = clock.now();
    const times = [
      ...(history.get(user) ?? []).filter((at) => at > now - HOUR_MS),
      ...Array<number>(count).fill(now),
    ];
    const waitFor = (limit: number, spanMs: number) => {
      const mustExpire = times[times.length - limit - 1];
      return mustExpire === undefined ? 0 : mustExpire + spanMs - now;
    };
    const waitMs = Math.max(0, waitFor(minute, MINUTE_MS), waitFor(hour, HOUR_MS));
    if (waitMs === 0) history.set(user, times);
    return waitMs;
  };
}

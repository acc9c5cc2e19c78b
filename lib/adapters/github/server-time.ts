import type { Clock } from "../../shell/ports/clock.ts";

/** GitHub's time, as its replies tell it. */
export interface ServerTime {
  now(): number;
  /** Learns from the `Date` header of a reply that has just come, to a request sent at `sentAt` on the Clock. */
  observe(header: unknown, sentAt: number): void;
}

/** Creates a {@link ServerTime}, which is the Clock's until a reply says otherwise. */
export function createServerTime(clock: Clock): ServerTime {
  let skew = 0;
  return {
    now: () => clock.now() + skew,
    observe(header, sentAt) {
      // The header has whole seconds, so it only bounds the skew; move no further than it demands.
      const date = Date.parse(String(header));
      if (date) skew = Math.min(Math.max(skew, date - clock.now()), date + 999 - sentAt);
    },
  };
}

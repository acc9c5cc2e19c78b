/** A minute. */
export const MINUTE_MS = 60_000;

/** An hour. */
export const HOUR_MS: number = 60 * MINUTE_MS;

/** A day. */
export const DAY_MS: number = 24 * HOUR_MS;

/** Rounded down to the second, as GitHub records times. */
export const wholeSeconds = (at: number): number => Math.floor(at / 1000) * 1000;

/** Unix milliseconds as an ISO 8601 time, rounded up to the second. */
export function timeOf(at: number): string {
  return new Date(Math.ceil(at / 1000) * 1000).toISOString().replace(".000", "");
}

/** `7 min`, `2.5 min`. */
export function minutes(ms: number): string {
  return `${Number((ms / MINUTE_MS).toFixed(1))} min`;
}

import { HOUR_MS, MINUTE_MS } from "../time.ts";

/** One of GitHub's hourly allowances, as its latest reply told it. Every host of an identity draws on the same. */
export interface Allowance {
  readonly limit: number;
  readonly remaining: number;
  readonly resetAt: number;
}

/** Idle workers are as quick as they can be while the identity spends `atOnce` of an allowance, and `anHour` more over its hour. */
const BRISK = { atOnce: 0.02, anHour: 0.2 };
/** With less than this share left, they look seldom. */
const LOW = { share: 0.25, restMs: 5 * MINUTE_MS };
/** This share is left to work in hand. */
const RESERVE = 0.1;

function restFor({ limit, remaining, resetAt }: Allowance, now: number): number {
  const leftMs = resetAt - now;
  const share = remaining / limit;
  if (share < RESERVE) return leftMs;
  if (share < LOW.share) return Math.min(LOW.restMs, leftMs);
  const brisk = 1 - share <= BRISK.atOnce + BRISK.anHour * (1 - leftMs / HOUR_MS);
  return brisk ? 0 : Math.min(MINUTE_MS, leftMs);
}

/** How long an idle worker leaves between looks, so that idle reading slows first when the hour runs low. */
export function idleRestMs(allowances: readonly Allowance[], now: number): number {
  return Math.max(0, ...allowances.map((allowance) => restFor(allowance, now)));
}

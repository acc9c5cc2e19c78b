import { MINUTE_MS } from "../time.ts";

/** The `timeout-minutes` of the Relay's job. */
export const JOB_TIMEOUT_MS: number = 10 * MINUTE_MS;

/** How long a sender waits for a Relay run that has no batch. */
export const ORDINARY_CEILING_MS: number = 5 * MINUTE_MS;

/** How much of a Relay job a batch may spend on pacing. */
export const BUDGET_MS: number = JOB_TIMEOUT_MS - ORDINARY_CEILING_MS;

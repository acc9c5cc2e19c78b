/** Time, as fleetgate sees it. */
export interface Clock {
  /** Unix milliseconds. */
  now(): number;
  /** Resolves once `ms` have passed; rejects with the signal's reason if it aborts first. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

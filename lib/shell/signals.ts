/** Resolves once `signal` has fired. */
export const fired = (signal: AbortSignal): Promise<unknown> =>
  new Promise((resolve) => (signal.aborted ? resolve(null) : signal.addEventListener("abort", resolve)));

/** A signal that fires when `own` does, or the call's if it has one. */
export const eitherSignal = (own: AbortSignal, ofCall: AbortSignal | undefined): AbortSignal =>
  AbortSignal.any(ofCall ? [own, ofCall] : [own]);

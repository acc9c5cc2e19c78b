/** Something worth telling whoever waits. Times are Unix milliseconds on the fleet's Clock. */
export type FleetEvent = { readonly type: "retry"; readonly cause: string; readonly until: number };

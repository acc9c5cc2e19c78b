import { FAULTS } from "./mix.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

/**
 * The fleet of a seed, at default settings. Faults begin within `faultyMs`. `troubles` is how often each scheduled one
 * strikes, `odds` the chance that one strikes a given pull request or attempt, and `networkOdds` a given request.
 * After `fullStrengthMs` one Run finishes alone, as idle hosts would be most of a long seed's cost.
 */
export const SEED = {
  tickets: 7,
  hosts: 2,
  jobs: 3,
  cap: 5,
  settings: {},
  workMs: MINUTE,
  checksMs: 40 * SECOND,
  faultyMs: 10 * MINUTE,
  troubles: 2,
  odds: 0.3,
  networkOdds: 0.02,
  roundMs: 6 * MINUTE,
  fullStrengthMs: 12 * MINUTE,
  deadlineMs: 8 * HOUR,
};

/** These would give the night a second allowance, or have it wait for one merge or one person at a time. */
const NOT_AT_NIGHT = [
  "two identities",
  "two repositories",
  "one shared store",
  "loops of next",
  "one more host",
  "a renamed repository",
  "branches must be up to date",
  "required approvals",
  "a merge queue",
];
const NIGHT_CAP = 60;

/** One identity on the default store, at the default pace. Only the cap is raised, or 25 hosts would have no slot. */
export const NIGHT = {
  tickets: 500,
  hosts: 30,
  jobs: 1,
  cap: NIGHT_CAP,
  settings: { gate: { cap: NIGHT_CAP } },
  workMs: 20 * MINUTE,
  checksMs: 5 * MINUTE,
  faultyMs: 6 * HOUR,
  troubles: 10,
  odds: 0.04,
  networkOdds: 0.002,
  roundMs: 30 * MINUTE,
  fullStrengthMs: Number.POSITIVE_INFINITY,
  deadlineMs: 16 * HOUR,
  mix: new Set(Object.keys(FAULTS).filter((name) => !NOT_AT_NIGHT.includes(name))),
};

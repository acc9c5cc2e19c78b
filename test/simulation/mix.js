/** Each fault, and the share of seeds that have it. Seeds that leave faults out reach states that the full mix would cut short. */
export const FAULTS = {
  "lost requests": 0.6,
  "lost replies": 0.6,
  "server errors": 0.6,
  "rate limits": 0.5,
  "lagging reads": 0.6,
  "wrong clocks": 0.5,
  crashes: 0.6,
  freezes: 0.5,
  "a host cut off": 0.25,
  "expiring tokens": 0.4,

  "red checks": 0.6,
  "late checks": 0.4,
  "duplicate checks": 0.4,
  "slow checks": 0.1,
  "a red base": 0.15,
  conflicts: 0.5,
  "branches must be up to date": 0.25,
  "required approvals": 0.2,
  "a merge queue": 0.25,

  reviews: 0.5,
  "people who push": 0.3,
  "people who edit": 0.5,
  "people who say stop": 0.6,
  "people who merge": 0.3,
  pauses: 0.3,
  strangers: 0.6,
  "a renamed repository": 0.15,

  "hard Tickets": 0.3,
  "failing agents": 0.4,
  "usage limits": 0.3,
  questions: 0.3,
  "writes through the Proxy": 0.5,
  "extra pull requests": 0.3,
  "agents that try to merge": 0.4,
  "agents that post a token": 0.4,
  Strokes: 0.5,

  "one more host": 0.25,
  "loops of next": 0.35,
  "one shared store": 0.3,
  "two identities": 0.3,
  "two repositories": 0.25,
};

/** The faults of one seed. */
export const mixOf = (random) => new Set(Object.keys(FAULTS).filter((name) => random.chance(FAULTS[name])));

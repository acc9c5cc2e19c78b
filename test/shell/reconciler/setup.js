import { createWorld, HOUR, times } from "../../support/world.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HELD = ["in-progress", "@fleet"];

/** A world with `n` Tickets, and what these tests ask of it. */
export function setup(n = 1, seed = {}) {
  const world = createWorld();
  const { clock, repo } = world;
  times(n, () => world.ticket(seed));
  const pulls = () => [...repo.items.values()].filter(({ type }) => type === "PullRequest");
  return {
    ...world,
    pulls,
    queue: () => pulls().filter(({ state }) => state === "open"),
    /** Fills the queue to the default cap, and returns its pull requests. */
    fillQueue: () => times(5, () => repo.addPullRequest()),
    /** Opens a Job's pull request as an agent does, from a process of its own. */
    async open({ claim }, { as, ...more } = {}) {
      const { number } = await world.fleet(as).pr.open({ claim, title: "Work", ...more });
      return repo.pullRequest(number);
    },
    /** Runs the clock until `work` settles, and fails where it would go on for good. */
    finish(work) {
      const ended = new AbortController();
      const overdue = clock
        .sleep(6 * HOUR, ended.signal)
        .then(() => Promise.reject(new Error("It never ended")));
      return clock.run(Promise.race([work, overdue]).finally(() => ended.abort()));
    },
    /** What `status` shows another host, by number. */
    states: async (options) => byNumber((await world.worker(options).status()).tickets, "state"),
  };
}

const byNumber = (items, key) => Object.fromEntries(items.map((item) => [item.number, item[key]]));

export const outcomes = ({ tickets }) => byNumber(tickets, "outcome");

/** The code that a call fails with, or `"no error"`. */
export const codeOf = (call) =>
  call.then(
    () => "no error",
    (error) => error.code ?? error.message,
  );

/** An agent that works until it is told to stop. */
export const untilStopped = ({ signal }) =>
  new Promise((resolve) => signal.addEventListener("abort", () => resolve(1)));

/** Tries each timing, and returns what `trial` saw at those where it was not `expected`. */
export async function exceptions(timings, expected, trial) {
  const found = {};
  for (const timing of timings) {
    const seen = await trial(timing);
    if (seen !== expected) found[timing] = seen;
  }
  return found;
}

// Hosts at work against a sandbox that is as slow as GitHub, for measuring what they cost at the server.
import { seeded } from "./random.js";
import { createWorld, HOUR, times } from "./world.js";

export const MINUTE = 60_000;
export const AGENT_MS = 20 * MINUTE;
export const CHECKS_MS = 5 * MINUTE;

/** A world whose every `host()` has a state folder and a token of its own, all of one identity. */
export function createBusyWorld({ seed = 1, settings, ...sandbox } = {}) {
  const random = seeded(seed);
  const latency = ({ git, write, connections }) => (git === "push" ? 0 : write ? 800 : 50 + 2 * connections);
  const world = createWorld({ latency, ...sandbox });
  const { github, repo, clock } = world;
  const end = new AbortController();

  /** A push takes 1 to 3 s and is decided halfway, so that rivals overlap. */
  async function fetch(url, init) {
    if (!url.endsWith("/git-receive-pack")) return github.fetch(url, init);
    const halfMs = 500 + random.below(1000);
    await clock.sleep(halfMs);
    return github.fetch(url, init).finally(() => clock.sleep(halfMs));
  }

  /** Returns a function that starts a process on a new host. */
  function host(given) {
    const options = { ...world.sharedHost(), token: github.addToken("fleet"), ...settings, ...given };
    return () => world.fleet({ fetch, random, signal: end.signal, onEvent() {}, ...options });
  }

  /** A Run that lands its Tickets. Its agent opens the pull request from a process of its own. */
  function drain(start, { agentMs = () => AGENT_MS, ...options } = {}) {
    async function work({ ticket, claim, signal }) {
      await clock.sleep(agentMs(), signal);
      const { number } = await start().pr.open({ claim, title: ticket.title, wait: true });
      repo.setChecks(number, "pending");
      clock.sleep(CHECKS_MS).then(() => repo.setChecks(number, "success"));
    }
    return start().run({
      land: true,
      worktrees: false,
      work,
      verify: async () => ({ met: [1] }),
      ...options,
    });
  }

  /** Lets `programs` run for `ms`, and then stops them. Returns the requests of that time. */
  async function runFor(ms, programs) {
    const ended = Promise.allSettled(programs);
    await clock.advance(ms);
    const requests = [...github.requests];
    end.abort();
    const failed = (await clock.run(ended)).find(({ reason }) => reason && reason !== end.signal.reason);
    if (failed) throw failed.reason;
    return requests;
  }

  const addTickets = (n) => times(n, (i) => world.ticket({ title: `Ticket ${i + 1}` }));
  return { ...world, random, host, drain, runFor, addTickets };
}

/** What a request counts as: a write, a push, a read that spends of the hourly limits, or nothing. */
export const kindOf = ({ write, git, points }) =>
  write ? "write" : git === "push" ? "push" : points > 0 ? "read" : "free";

/** How many of `requests` there are of each kind and operation. */
export function byOperation(requests) {
  const counts = {};
  for (const request of requests) {
    const { operation, method, path, git, lost } = request;
    const route = `${method} ${path.replace(/^\/repos\/[^/]+\/[^/]+/, "").replace(/\d+/g, "N")}`;
    const key = `${kindOf(request)} ${git ? `git${lost ? ", lost" : ""}` : (operation ?? route)}`;
    counts[key] = (counts[key] ?? 0) + 1;
  }
  return Object.fromEntries(Object.entries(counts).sort(([a], [b]) => a.localeCompare(b)));
}

/** The most that `requests` weigh within any `ms`. */
export function busiest(requests, ms = HOUR, weigh = () => 1) {
  let most = 0;
  let sum = 0;
  let first = 0;
  for (const request of requests) {
    sum += weigh(request);
    while (requests[first].at <= request.at - ms) sum -= weigh(requests[first++]);
    most = Math.max(most, sum);
  }
  return most;
}

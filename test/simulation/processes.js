import { RATE_LIMITS } from "../../lib/sandbox/mod.ts";
import { seeded } from "../support/random.js";

const never = () => new Promise(() => {});
const LIMITS = Object.values(RATE_LIMITS);

/**
 * One process on a host: a clock and a `fetch` that can be skewed, paused and killed, over a network that
 * delays and drops. A paused process hears nothing until it wakes; a dead one never does.
 */
export function createProcess({ github, clock, random: parent, faulty, arrivals, limited }, host) {
  const random = seeded(parent.below(2 ** 30));
  const self = { host, random, dead: false, pausedUntil: 0, pauses: 0, gitFaults: 0 };

  async function heard(work) {
    await Promise.allSettled([work]);
    while (!self.dead && clock.now() < self.pausedUntil) await clock.sleep(self.pausedUntil - clock.now());
    return self.dead ? never() : work;
  }

  async function exchange(url, { signal: _, ...init }) {
    await clock.sleep(10 + random.below(150));
    const fault =
      faulty() &&
      random.chance(0.04) &&
      random.pick(["drop-request", "drop-reply", "drop-reply", "5xx", "late 5xx", "limit"]);
    if (fault && url.includes(".git/")) self.gitFaults++;
    if (fault === "drop-request") throw new TypeError("fetch failed");
    if (fault === "5xx") return Response.json({ message: "Server Error" }, { status: 503 });
    if (fault === "limit" && !url.includes(".git/") && random.chance(0.2)) {
      const api = url.endsWith("/graphql") ? "graphql" : "rest";
      const spelling = random.pick(LIMITS.filter((limit) => limit.api === api && limit.namesTime));
      const waitSeconds = 5 + random.below(60);
      const { status, body, headers } = spelling.reply(clock.now(), waitSeconds);
      limited(self, clock.now() + waitSeconds * 1000);
      return Response.json(body, {
        status,
        headers: { date: new Date(clock.now()).toUTCString(), ...headers },
      });
    }
    const response = await github.fetch(url, init);
    arrivals(host, github.requests.splice(0));
    const reads = init.method === "GET" || url.endsWith("/git-upload-pack");
    await clock.sleep(10 + random.below(reads ? 150 : 600));
    if (fault === "drop-reply") throw new TypeError("fetch failed");
    return fault === "late 5xx" ? Response.json({ message: "Bad Gateway" }, { status: 502 }) : response;
  }

  return Object.assign(self, {
    fetch: (url, init) => (self.dead ? never() : heard(exchange(url, init))),
    clock: {
      now: () => clock.now() + host.skew,
      sleep: (ms, signal) => (self.dead ? never() : heard(clock.sleep(ms, signal))),
    },
  });
}

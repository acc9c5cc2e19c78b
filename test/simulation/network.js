// What lies between a process and GitHub: delays, losses, and the per-minute limit that the sandbox does not model.
import { VIEWER } from "../../lib/adapters/github/transport.ts";
import { RATE_LIMITS } from "../../lib/sandbox/mod.ts";
import { MINUTE, SECOND } from "./sizes.js";

const TIMED_LIMITS = Object.values(RATE_LIMITS).filter(({ namesTime }) => namesTime);
const NETWORK_FAULTS = ["lost requests", "lost replies", "server errors"];
/** GitHub's secondary limit, in points a minute. A read is one point and a write five. */
const POINTS_A_MINUTE = { rest: 900, graphql: 2000 };
const WRITE_POINTS = 5;

function apiOf(url) {
  if (!url.startsWith("https://api.github.com/")) return url.includes(".git/") ? "git" : "logs";
  return url.endsWith("/graphql") ? "graphql" : "rest";
}
const serverError = () => Response.json({ message: "Server Error" }, { status: 502 });

/** Creates the function by which a process sends a request. Each arrival is the event `request`. */
export function createNetwork(world) {
  const { github, clock, random, size } = world;
  const lastMinute = new Map();

  function pointsOf(login, api) {
    const key = `${login} ${api}`;
    const spent = lastMinute.get(key) ?? [];
    lastMinute.set(key, spent);
    while (spent[0] <= clock.now() - MINUTE) spent.shift();
    return spent;
  }

  function slowDown(api, seconds) {
    const spelling = random.pick(TIMED_LIMITS.filter((limit) => limit.api === api));
    const { status, body, headers } = spelling.reply(clock.now(), seconds);
    return Response.json(body, {
      status,
      headers: { date: new Date(clock.now()).toUTCString(), ...headers },
    });
  }

  async function arrive(process, api, url, init) {
    const spent = pointsOf(process.host.login, api);
    if (spent.length >= POINTS_A_MINUTE[api]) {
      world.emit("over-limit", `${process.host.login} passed ${POINTS_A_MINUTE[api]} ${api} points a minute`);
      return { response: slowDown(api, MINUTE / SECOND) };
    }
    world.sender = process;
    const response = await github.fetch(url, init);
    world.sender = undefined;
    const requests = github.requests.splice(0);
    const write = requests.some((request) => request.write);
    spent.push(...Array(write ? WRITE_POINTS : 1).fill(clock.now()));
    world.emit("sent", { url, init });
    for (const request of requests) world.emit("request", request, process, response);
    return { response, requests, slow: write || requests.some(({ lease }) => lease) };
  }

  return async function send(process, url, { signal: _, ...init }) {
    const api = apiOf(url);
    await clock.sleep(10 + random.below(150));
    const fault = process.host.steady
      ? undefined
      : NETWORK_FAULTS.find((name) => world.rolls(name, size.networkOdds));
    const cutOff = process.host.cutOffUntil > clock.now();
    if (fault) world.strike(fault, `${process.name}: ${fault}, to ${api}`);
    if (fault || cutOff) process.hinderedAt = clock.now();
    if (cutOff || fault === "lost requests") throw new TypeError("fetch failed");
    if (fault === "server errors" && random.chance(0.5)) return serverError();

    if (api in POINTS_A_MINUTE && !process.host.steady) {
      if (world.rolls("rate limits", size.networkOdds / 3)) {
        process.limitedUntil = clock.now() + (5 + random.below(60)) * SECOND;
        world.strike("rate limits");
      }
      const seconds = Math.ceil((process.limitedUntil - clock.now()) / SECOND);
      if (seconds > 0) {
        world.note(`${process.name} is told to stop for ${seconds} s, at ${url}`);
        // The check of a new token leaves a refusal to the request that follows it, which meets the same one.
        if (!String(init.body).includes(VIEWER)) world.emit("stop", process, process.limitedUntil);
        return slowDown(api, seconds);
      }
    }

    const { response, requests = [], slow } = await arrive(process, api, url, init);
    await clock.sleep(10 + random.below(slow ? 1200 : 150));
    if (fault === "lost replies") throw new TypeError("fetch failed");
    if (fault) return serverError();
    for (const request of requests) world.emit("answer", request, process);
    return response;
  };
}

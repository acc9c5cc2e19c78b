// What a seed cost at GitHub, and a digest by which a replay can be compared.
import { createHash } from "node:crypto";
import { HOUR, MINUTE } from "./sizes.js";

/** The most that `items` weigh within any hour. */
function busiestHour(items) {
  let most = 0;
  let sum = 0;
  let first = 0;
  for (const { at, weight } of items) {
    sum += weight;
    while (items[first].at <= at - HOUR) sum -= items[first++].weight;
    most = Math.max(most, sum);
  }
  return most;
}

/** Counts the faults that are part of the setting, each time that a request shows one at work. */
function countSetting(world, { status, path, write, lease }, { host }) {
  const { has, strike } = world;
  if (status === 401) strike("expiring tokens");
  if (path.endsWith("/update-branch") && has("branches must be up to date"))
    strike("branches must be up to date");
  if (!write && !lease) return;
  if (host === world.hosts[world.size.hosts]) strike("one more host");
  if (host.skew !== 0) strike("wrong clocks");
  if (host.login !== world.desk.login) strike("two identities");
  if (path.includes(`/${world.repos[1]?.nameWithOwner}`)) strike("two repositories");
  for (const fault of ["one shared store", "lagging reads"]) if (has(fault)) strike(fault);
}

/** Starts measuring, and returns the function that gives the figures. */
export function startMeter(world, traces) {
  const digest = createHash("sha256");
  const spent = { writes: [], "REST requests": [], "GraphQL points": [], pushes: [] };
  const totals = { claims: 0, merges: 0, requests: 0 };
  world.on("start", () => totals.claims++);
  world.on("merge", () => totals.merges++);

  world.on("request", (request, process) => {
    const { at, method, path, operation, body, write, lease, points, status, git } = request;
    totals.requests++;
    digest.update(`${at} ${process.name} ${method} ${path} ${operation}`);
    countSetting(world, request, process);
    if (write) spent.writes.push({ at, weight: 1 });
    if (lease) spent.pushes.push({ at, weight: 1 });
    if (!git) spent[path === "/graphql" ? "GraphQL points" : "REST requests"].push({ at, weight: points });
    if (traces && lease) world.note(`${process.name} pushes${request.lost ? ", and loses" : ""}`);
    if (traces && write)
      world.note(
        `${process.name} ${operation ?? `${method} ${path}`} ${status} ${JSON.stringify(body?.variables ?? body)}`,
      );
  });
  if (traces) {
    world.on("event", (event, { name }) => world.note(`${name} tells ${JSON.stringify(event)}`));
    world.on("thrown", (error, { name }) => world.note(`${name} throws ${error.message}`));
  }

  return () => ({
    digest: digest.digest("hex"),
    totals: { ...totals, minutes: (world.clock.now() - world.start) / MINUTE },
    busiest: Object.fromEntries(Object.entries(spent).map(([name, items]) => [name, busiestHour(items)])),
  });
}

import assert from "node:assert";
import { serveWorld } from "../support/cli.js";
import { overSocket, proxied, SHOP } from "../support/proxy.js";
import { scratch } from "../support/world.js";
import { median, printTable, round, scoped, timed } from "./measure.js";

const ROUNDS = 300;
const MOST_ADDED_MS = 5;
const READS = {
  REST: { method: "GET", path: `${SHOP}/issues/1` },
  GraphQL: { method: "POST", path: "/graphql", body: JSON.stringify({ query: "{ viewer { login } }" }) },
};

await scoped(async (t) => {
  const world = await serveWorld(t, { hourlyLimit: false });
  world.ticket();
  const env = { GITHUB_API_URL: world.url, FLEETGATE_STATE_DIR: scratch() };
  const { proxy } = await proxied(t, { world, fleet: { fetch, env } });

  async function overTcp(url, token, { path, ...init }) {
    const response = await fetch(`${url}${path}`, { ...init, headers: { authorization: `token ${token}` } });
    await response.text();
    return response;
  }
  const ways = {
    Direct: (read) => overTcp(world.url, world.github.token, read),
    Loopback: (read) => overTcp(proxy.url, proxy.token, read),
    Socket: (read) => overSocket(proxy, read),
  };

  const rows = [];
  for (const [name, read] of Object.entries(READS)) {
    // The ways take turns, so that warming up and other work on the machine fall on each alike.
    const samples = { Direct: [], Loopback: [], Socket: [] };
    for (let i = 0; i < ROUNDS; i++)
      for (const [way, send] of Object.entries(ways))
        samples[way].push(await timed(async () => assert.equal((await send(read)).status, 200)));
    const ms = Object.fromEntries(Object.entries(samples).map(([way, all]) => [way, round(median(all))]));
    rows.push({ "A read, in ms": name, ...ms, Added: round(Math.max(ms.Loopback, ms.Socket) - ms.Direct) });
  }
  printTable(rows);
  assert(
    rows.every(({ Added }) => Added < MOST_ADDED_MS),
    `The Proxy adds ${MOST_ADDED_MS} ms or more to a read`,
  );
});

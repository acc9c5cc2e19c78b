import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import which from "which";
import { scratch } from "./world.js";

export const DENO = fileURLToPath(new URL("../../node_modules/.bin/deno", import.meta.url));

/** Options for a test that needs `program`: skipped without it, except in CI, where it then fails. */
export const needs = (program) =>
  which.sync(program, { nothrow: true }) || process.env.CI ? {} : { skip: `${program} is not installed` };

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a real Redis on a free port, until the test ends. */
export async function startRedis(t) {
  const port = await freePort();
  const args = [
    "--port",
    `${port}`,
    "--bind",
    "127.0.0.1",
    "--dir",
    scratch(),
    "--save",
    "",
    "--appendonly",
    "yes",
    "--appendfsync",
    "always",
  ];
  let server;
  const up = () =>
    new Promise((resolve, reject) => {
      server = spawn("redis-server", args).on("error", reject).on("exit", reject);
      server.stdout.on("data", (text) => `${text}`.includes("Ready to accept") && resolve());
    });
  const down = async () => server.kill("SIGKILL") && once(server, "exit");
  await up();
  t.teardown(down);
  return { url: `redis://127.0.0.1:${port}`, up, down };
}

/** Names the GitHub store on a real `git http-backend`. */
export const REAL_GIT = "real git";

/** Runs `test` for each named store, with the variables that make workers share it, and options for `serveWorld`. */
export function onStores(t, title, names, test) {
  for (const name of names) {
    t.test(`${title} (${name})`, name === "redis" ? needs("redis-server") : {}, async (t) => {
      const store = name === "redis" ? (await startRedis(t)).url : name.replace(REAL_GIT, "github");
      const shared = name === "file" ? { FLEETGATE_STATE_DIR: scratch() } : {};
      await test(t, { FLEETGATE_STORE: store, ...shared }, name, { realGit: name === REAL_GIT });
    });
  }
}

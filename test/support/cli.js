import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { systemClock } from "../../lib/adapters/system-clock.ts";
import { serveGit } from "./git-backend.js";
import { createWorld, REPO, scratch } from "./world.js";

export const BIN = fileURLToPath(new URL("../../dist/bin/fleetgate.js", import.meta.url));

/** Starts a program. The promise of its end also carries the `child`. */
export function start(command, args, { input = "", ...options }) {
  const child = spawn(command, args, options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {}).end(input);
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) =>
      resolve({
        ...output,
        status: status ?? signal,
        get json() {
          return JSON.parse(output.stdout);
        },
      }),
    );
  });
  return Object.assign(ended, { child, output });
}

/**
 * A world on the real clock, served over loopback. Each `host()` has its own folders, and runs the built CLI.
 * With `realGit`, the GitHub store is served by `git http-backend`.
 */
export async function serveWorld(t, { realGit, needsToken, ...sandbox } = {}) {
  const world = createWorld({ clock: systemClock, ...sandbox });
  const server = await (realGit ? serveGit(world.github, { needsToken }) : world.github.listen());
  const { url, close } = server;
  t.teardown(close);

  function host({ config, env: given, cwd = scratch() } = {}) {
    if (config) writeFileSync(join(cwd, "fleetgate.json"), JSON.stringify(config));
    const env = {
      PATH: process.env.PATH,
      HOME: scratch(),
      GITHUB_API_URL: url,
      GH_TOKEN: world.github.token,
      GH_REPO: REPO,
      FLEETGATE_STATE_DIR: scratch(),
      ...given,
    };
    const cli = (args, options = {}) =>
      start(process.execPath, [BIN, ...(Array.isArray(args) ? args : args.split(" "))], {
        cwd,
        ...options,
        env: { ...env, ...options.env },
      });
    return Object.assign(cli, { cwd, env });
  }
  return { ...world, url, host, server };
}

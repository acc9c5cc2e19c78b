import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { git, script, withRemote } from "./checkout.js";
import { serveWorld } from "./cli.js";
import { REPO, scratch } from "./world.js";

/**
 * A served world for agents that use the real gh. Each `clone(config)` is a host whose checkout pushes to an address
 * on GitHub, since gh accepts no other. Nothing leaves the machine: a script stands in for ssh, and a
 * gh that is not behind the Proxy is led straight to the sandbox by its own config.
 */
export async function serveForGh(t, options) {
  const world = await serveWorld(t, options);
  const { remote, bin, clone } = withRemote(world);
  const ssh = script(bin, "fake-ssh", `exec "\${2%% *}" "${remote}"`);

  const socket = join(scratch(), "gh");
  const direct = createServer((client) =>
    pipeline(client, connect(new URL(world.url).port, "127.0.0.1"), client, () => {}),
  );
  await once(direct.listen(socket), "listening");
  t.teardown(() => direct.close());

  function cloneForGh(config) {
    const cli = clone(config);
    git(cli.cwd, "config", "core.sshCommand", ssh);
    git(cli.cwd, "config", "ssh.variant", "simple");
    git(cli.cwd, "remote", "set-url", "--push", "origin", `git@github.com:${REPO}.git`);
    const folder = join(cli.env.HOME, ".config/gh");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "config.yml"), `version: "1"\nhttp_unix_socket: ${socket}\n`);
    Object.assign(cli.env, {
      HTTPS_PROXY: world.url,
      NO_PROXY: "127.0.0.1",
      GH_TELEMETRY: "0",
      GH_NO_UPDATE_NOTIFIER: "1",
    });
    return cli;
  }
  return { ...world, remote, bin, clone: cloneForGh };
}

/** The text of every Job's log on a host. */
export function logsOf({ env }) {
  const folder = join(env.FLEETGATE_STATE_DIR, "logs", REPO);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => readFileSync(join(folder, name), "utf8")).join("");
}

import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import which from "which";
import { parse, stringify } from "yaml";
import type { Host } from "../host/environment.ts";
import { readText } from "../host/files.ts";
import { quoted } from "../host/shell-words.ts";

type Settings = Record<string, unknown>;

/** How gh reaches a Proxy. */
export interface GhRoute {
  readonly socketPath: string;
  /** The host that gh takes the fleet's server for. */
  readonly hostname: string;
  readonly login: string;
  readonly placeholder: string;
}

/** What of a host's entry holds a login, or would lead past the socket. */
const NOT_COPIED = ["oauth_token", "users", "http_unix_socket", "api_host"];
/** The variables that tell gh where to go. */
const ROUTE_VARIABLES = ["GH_CONFIG_DIR", "GH_HOST", "GH_REPO"];

const settingsIn = (value: unknown): Settings => (typeof value === "object" ? { ...value } : {});

/** One of the user's own files. Without one that can be read, gh has its defaults. */
function usersFile(env: Host["env"], name: string): Settings {
  const folder =
    env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(env.HOME || homedir(), ".config"), "gh");
  try {
    return settingsIn(parse(readText(join(folder, name)), { logLevel: "error" }));
  } catch {
    return {};
  }
}

/** Writes a config for gh into `folder`: the aliases and settings of the user of `env`, with none of the logins. */
export function writeGhConfig(folder: string, env: Host["env"], route: GhRoute): void {
  const { socketPath, hostname, login, placeholder } = route;
  const { hosts: _, ...settings } = usersFile(env, "config.yml");
  const ofHost = Object.entries(settingsIn(usersFile(env, "hosts.yml")[hostname]));
  const account = { oauth_token: placeholder };
  const entry = {
    ...Object.fromEntries(ofHost.filter(([key]) => !NOT_COPIED.includes(key))),
    ...account,
    user: login,
    users: { [login]: account },
  };
  // Without a version, gh would migrate the config, and move the placeholder into the user's keyring.
  const config = { ...settings, version: "1", http_unix_socket: socketPath };
  const write = (name: string, value: Settings) =>
    fs.writeFileSync(join(folder, name), stringify(value, { aliasDuplicateObjects: false }), { mode: 0o600 });
  write("config.yml", config);
  write("hosts.yml", { [hostname]: entry });
}

/** Writes a `gh` into `folder` that puts back the route of `env`, for agents that strip `GH_*` from their commands. */
export function writeGhLauncher(folder: string, env: Host["env"]): void {
  const gh = which.sync("gh", { path: env.PATH, nothrow: true });
  if (!gh) return;
  const route = ROUTE_VARIABLES.flatMap((name) => (env[name] ? [`${name}=${quoted(env[name])}`] : []));
  const script = `#!/bin/sh\n[ -n "$GH_CONFIG_DIR" ] || export ${route.join(" ")}\nexec ${quoted(gh)} "$@"\n`;
  fs.writeFileSync(join(folder, "gh"), script, { mode: 0o700 });
}

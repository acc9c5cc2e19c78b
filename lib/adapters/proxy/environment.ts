import fs from "node:fs";
import { join } from "node:path";
import { graphqlUrlOf } from "../github/transport.ts";
import {
  CLOUD_TOKENS,
  findServer,
  type Host,
  playsGitHub,
  TOKEN_VARIABLES,
  tokenVariablesOf,
  withOnPath,
} from "../host/environment.ts";
import type { OuterProxy } from "../host/outer-proxy.ts";
import { writeGhConfig, writeGhLauncher } from "./gh-config.ts";

/** Each variable that holds a token, or a way to get one. */
const WITHHELD = [
  ...TOKEN_VARIABLES,
  "FLEETGATE_TOKEN",
  "FLEETGATE_TOKEN_COMMAND",
  "FLEETGATE_TOKEN_DIR",
  "FLEETGATE_APP_ID",
  "FLEETGATE_APP_KEY",
];

/** What a child's environment is made from. */
export interface Route {
  readonly proxy: OuterProxy;
  readonly socketPath: string;
  /** The fleet's token, which the placeholder replaces under any other name too. */
  readonly token: string;
  /** An empty folder for gh's files, which lasts as long as the Proxy. */
  readonly folder: string;
}

/** The user's HTTP proxy cannot reach this machine's loopback. */
function bypassFor(env: Host["env"], url: string): Host["env"] {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name))) return {};
  const before = env.no_proxy ?? env.NO_PROXY;
  const hosts = before === "*" ? before : [before, new URL(url).hostname].filter(Boolean).join(",");
  return { no_proxy: hosts, NO_PROXY: hosts };
}

/** The environment of `host`, for a child whose calls to GitHub go through a Proxy. */
export function environmentBehind(host: Host, { proxy, socketPath, token, folder }: Route): Host["env"] {
  const { url, login, placeholder } = proxy;
  const server = findServer(host);
  // Only whole words, as a stand-in's token may be as short as "test".
  const replaced = (value: string) =>
    value.replace(/[\w.-]+/g, (word) => (word === token ? placeholder : word));
  const kept = Object.entries(host.env).flatMap(([name, value]) =>
    value === undefined || WITHHELD.includes(name) ? [] : [[name, replaced(value)]],
  );
  const placeholders = [...CLOUD_TOKENS, ...tokenVariablesOf(server)].map((name) => [name, placeholder]);
  const env: Host["env"] = {
    ...Object.fromEntries([...kept, ...placeholders]),
    ...bypassFor(host.env, url),
    GH_CONFIG_DIR: folder,
    GITHUB_API_URL: url,
    GITHUB_GRAPHQL_URL: graphqlUrlOf(url),
    FLEETGATE_PROXY: JSON.stringify(proxy),
  };
  const hostname = playsGitHub(server) ? "github.com" : server.name;
  writeGhConfig(folder, host.env, { socketPath, hostname, login, placeholder });
  const bin = join(folder, "bin");
  fs.mkdirSync(bin);
  writeGhLauncher(bin, env);
  return withOnPath(env, bin);
}

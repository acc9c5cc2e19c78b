import { hostname } from "node:os";
import { resolve } from "node:path";
import process from "node:process";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import envPaths from "env-paths";
import { hostNameOf } from "../core/report/host-name.ts";
import type { ConfigInput } from "../shell/config/input.ts";
import type { Call, Services } from "../shell/context.ts";
import { once } from "../shell/once.ts";
import { createBrake } from "../shell/pace/brake.ts";
import { createIdentity, type Identity } from "../shell/pace/identity.ts";
import { createPacer, type Pacer } from "../shell/pace/pacer.ts";
import type { Clock } from "../shell/ports/clock.ts";
import type { Store } from "../shell/ports/store.ts";
import type { Runtime } from "../shell/runtime.ts";
import { createSecrets } from "../shell/secrets.ts";
import { type CallOptions, createCalls } from "./call.ts";
import { loadConfig } from "./host/config.ts";
import { findApiUrl, type Host } from "./host/environment.ts";
import { identityBehind, outerProxyOf } from "./host/outer-proxy.ts";
import { addToken, addVariables } from "./host/secrets.ts";
import { createFileStore } from "./stores/file.ts";
import { createMemoryStore } from "./stores/memory.ts";
import { createRedisStore } from "./stores/redis.ts";
import { scrubbed } from "./stores/scrubbed.ts";
import { systemClock } from "./system-clock.ts";
import { type TokenOption, withTokenFolder } from "./tokens/issuers.ts";

/** The keys of `fleetgate.json`, which they override, and what only a program can give. */
export interface FleetOptions extends Omit<ConfigInput, "store">, CallOptions {
  /** As in the config, or a Store of your own, which then holds both leases and ledger. */
  store?: string | Store;
  /**
   * A token, or a function that is asked for one at first and whenever GitHub rejects the last.
   * Default: `FLEETGATE_TOKEN_COMMAND`, the App of `FLEETGATE_APP_ID`, then the token that `gh` would use.
   */
  token?: TokenOption;
  /** Default: the machine's clock. */
  clock?: Clock;
  /** Default: the runtime's, through the usual proxy variables. */
  fetch?: typeof fetch;
  /** The source of ids and jitter. Default: `Math.random`. */
  random?: () => number;
  /** Hears of each secret that the fleet comes to know, so that you can mask it in logs of your own. */
  onSecret?: (secret: string) => void;
  /** Where the search for `fleetgate.json` and the git remote starts. Default: the working folder. */
  cwd?: string;
  /** Default: the process's environment. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** All of the {@link Services} that does not need a GitHub client, and what one is made from. */
export interface Setup
  extends Pick<
    Services,
    keyof Runtime | "brake" | "config" | "local" | "secrets" | "server" | "sender" | "hostName"
  > {
  readonly host: Host;
  readonly apiUrl: string;
  readonly identity: Identity;
  /** The call that a method's options and the fleet's make together. */
  callOf(options?: CallOptions): Call;
  /** The pacer on the ledger of whoever `viewer` says that the token belongs to. */
  pacerFor(viewer: (call: Call) => Promise<string>, shared?: Pacer["shared"]): Pacer;
}

// Loading node:crypto would take a tenth of Node's own start-up.
const digest = (text: string) => bytesToHex(sha256(text));

/** The folder of the file store and of logs. */
export function stateFolder({ cwd, env }: Host): string {
  return resolve(cwd, env.FLEETGATE_STATE_DIR || envPaths("fleetgate", { suffix: "" }).log);
}

/** Loads the config and opens the local store. `api` is the REST root, if the environment does not decide it. */
export function setUp(options: FleetOptions, token: () => Promise<string>, api?: string): Setup {
  const {
    repo,
    token: given,
    fetch: _,
    clock = systemClock,
    random = Math.random,
    signal,
    onEvent,
    onSecret,
    cwd,
    env,
    store,
    ...settings
  } = options;
  const host = withTokenFolder({ cwd: cwd ?? process.cwd(), env: env ?? process.env });
  const secrets = createSecrets(onSecret);
  addVariables(secrets, host.env);
  if (typeof given === "string") addToken(secrets, given);
  let config: Setup["config"];
  try {
    config = loadConfig(host, { ...settings, store: typeof store === "object" ? "memory" : store }, secrets);
  } catch (error) {
    throw secrets.scrub(error);
  }
  const runtime: Runtime = { clock, random, digest };
  const callOf = createCalls({ clock, config, secrets }, host, { repo, signal, onEvent });

  const proxy = outerProxyOf(host);
  const apiUrl = api === undefined || api === proxy?.url ? findApiUrl(host) : api;
  const server = new URL(apiUrl).host;
  const local = scrubbed(typeof store === "object" ? store : localStore(config.store, host, clock), secrets);
  const stored = createIdentity(runtime, local, server, token);
  const identity = proxy ? identityBehind(proxy, stored, token) : stored;
  const brake = createBrake(runtime, local, server, identity, config.pace);
  const pacerFor: Setup["pacerFor"] = (viewer, shared = () => undefined) =>
    createPacer(runtime, config.pace, {
      viewer,
      shared,
      ledgerOf: brake.ledgerOf,
      parentTurn: host.env.FLEETGATE_TURN,
    });
  const sender = once(() => digest(host.env.FLEETGATE_SENDER || `${hostname()} ${host.cwd}`).slice(0, 12));
  return {
    ...runtime,
    host,
    config,
    apiUrl,
    server,
    local,
    secrets,
    identity,
    brake,
    callOf,
    pacerFor,
    sender,
    hostName: once(() => hostNameOf(host.env.FLEETGATE_HOST, digest(hostname()))),
  };
}

/** A ledger changes too often to be pushed, so with the `github` store it stays on the host. */
function localStore(name: string, host: Host, clock: Clock): Store {
  if (name === "memory") return createMemoryStore(clock);
  return name.startsWith("redis") ? createRedisStore(name) : createFileStore(stateFolder(host), clock);
}

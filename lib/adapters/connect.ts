import process from "node:process";
import type { ConfigInput } from "../shell/config/schema.ts";
import type { Context } from "../shell/context.ts";
import type { FleetEvent } from "../shell/events.ts";
import { once } from "../shell/once.ts";
import type { Clock } from "../shell/ports/clock.ts";
import { createPlatform } from "./github/platform.ts";
import { createTransport } from "./github/transport.ts";
import { loadConfig } from "./host/config.ts";
import { findApiUrl, findRepo, findToken } from "./host/environment.ts";
import { hostFetch } from "./host/fetch.ts";
import { systemClock } from "./system-clock.ts";

/** The keys of `fleetgate.json`, which they override, and what only a program can give. */
export interface FleetOptions extends ConfigInput {
  /** `OWNER/REPO`. Default: `GH_REPO`, `GITHUB_REPOSITORY`, then the git remote. */
  repo?: string;
  /** Default: `GH_TOKEN`, `GITHUB_TOKEN`, then `gh auth token`. */
  token?: string;
  /** Default: the machine's clock. */
  clock?: Clock;
  /** Default: the runtime's, through the usual proxy variables. */
  fetch?: typeof fetch;
  /** Aborts every wait and request. */
  signal?: AbortSignal;
  /** Hears of waits and progress. */
  onEvent?: (event: FleetEvent) => void;
  /** Where the search for `fleetgate.json` and the git remote starts. Default: the working folder. */
  cwd?: string;
  /** Default: the process's environment. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** Makes the ports real. Nothing is asked of GitHub until a use case needs it. */
export function connect(options: FleetOptions): Context {
  const { repo, token, clock = systemClock, fetch, signal, onEvent, cwd, env, ...settings } = options;
  const host = { cwd: cwd ?? process.cwd(), env: env ?? process.env };
  const config = loadConfig(host, settings);
  const emit = onEvent ?? (() => {});
  const transport = createTransport({
    apiUrl: findApiUrl(host),
    token: once(() => findToken(host, token)),
    fetch: fetch ?? hostFetch(host),
    clock,
    signal,
    emit,
  });
  return {
    config,
    clock,
    signal,
    emit,
    platform: createPlatform(transport),
    repo: once(() => findRepo(host, repo)),
  };
}

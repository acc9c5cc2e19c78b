import { paceRepoOf } from "../../core/repos.ts";
import type { GateOptions } from "../../shell/gate/passage.ts";
import { execOpening } from "../../shell/pulls/exec.ts";
import { passGate, viewOf } from "../../shell/pulls/open.ts";
import { knownRepo } from "../call.ts";
import type { Connection } from "../connect.ts";
import { configPath } from "../host/config.ts";
import type { Host } from "../host/environment.ts";
import { findRepo, ghRepoFor } from "../host/remotes.ts";
import { stateFolder } from "../setup.ts";
import type { ProxySettings } from "./open.ts";

/** A running Proxy. What goes through it is paced, capped and fenced. */
export interface FleetProxy {
  /** For a client in this process, such as Octokit. */
  readonly fetch: typeof fetch;
  /** The whole environment for a child process. Spread over your own, it would bring the token back. */
  readonly env: Record<string, string>;
  close(): Promise<void>;
}

/** Whom a Proxy is for. */
export interface ProxyOptions {
  /** The Claim whose slot a pull request uses. Once it is lost, writes are refused. */
  readonly claim?: string;
}

/** Starts a Proxy. Its code is loaded only now, as most commands need none. */
export async function loadProxy(context: Connection, settings: ProxySettings): Promise<FleetProxy> {
  return (await import("./open.ts")).openProxy(context, settings);
}

/** The variables that lead a child's fleetgate to this fleet's config and store, from any folder. */
export function fleetVariables({ host, config, storeIsGiven, repos }: Connection): Host["env"] {
  // A program may have chosen the store. One in its memory is out of any child's reach.
  const inherited = config.store === "memory" || !storeIsGiven;
  return {
    FLEETGATE_CONFIG: configPath(host),
    FLEETGATE_STATE_DIR: stateFolder(host),
    ...(repos && { FLEETGATE_PACE_REPO: paceRepoOf(repos) }),
    ...(!inherited && { FLEETGATE_STORE: config.store }),
  };
}

/** Starts a Proxy for any command or client. */
export async function proxyFor(context: Connection, { claim }: ProxyOptions = {}): Promise<FleetProxy> {
  const { host } = context;
  const repo = knownRepo(context);
  // Otherwise gh stays free to follow the child into another checkout.
  const chosen = repo !== undefined && repo !== knownRepo({ repo: () => findRepo(host) });
  const env = {
    ...host.env,
    ...fleetVariables(context),
    ...(chosen && { GH_REPO: ghRepoFor(host, repo) }),
    ...(claim && { FLEETGATE_CLAIM: claim }),
  };
  return loadProxy(context, { claim, env });
}

/** `pr.exec`. Behind a Proxy it waits for room, then holds nothing, as the Proxy takes the lock and the turn. */
export async function execThroughGate<T>(
  context: Connection,
  work: (turn: { env: Record<string, string>; signal: AbortSignal }) => Promise<T>,
  options: GateOptions = {},
): Promise<T | undefined> {
  const outer = await context.outerProxy();
  if (!outer || options.dryRun) return execOpening(context, work, options);
  await passGate(context, await viewOf(context, options), options, { open: async () => [] });
  const signal = context.signal ?? new AbortController().signal;
  if (options.claim === undefined || options.claim === outer.claim) return work({ env: {}, signal });
  // The Proxy must know the Claim, or the Claim's own slot closes the Gate against it.
  const { env, close } = await proxyFor(context, options);
  try {
    return await work({ env, signal });
  } finally {
    await close();
  }
}

import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { requireLease } from "../../core/claims/fence.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Connection } from "../connect.ts";
import { serveCredentials } from "../git/credentials.ts";
import type { Host } from "../host/environment.ts";
import { environmentBehind } from "./environment.ts";
import type { FleetProxy } from "./fleet-proxy.ts";
import { type ProxyRules, startProxy } from "./server.ts";

/** How a Proxy is opened. */
export type ProxySettings = ProxyRules & {
  /** The child's environment, were there no Proxy. */
  readonly env: Host["env"];
};

/** Whether the Proxy's Claim has ended, so that its branch may be another's. A store that is down stops no push. */
async function isLost(context: Connection, { claim, onWrite }: ProxyRules): Promise<boolean> {
  if (claim === undefined) return false;
  try {
    const repo = context.repo();
    requireLease((await context.boardOf(repo).read(context)).state, repo, claim);
    return false;
  } catch (error) {
    if (!isFleetgateError(error, "claim-lost")) return false;
    onWrite?.("git: refused, claim-lost");
    return true;
  }
}

/** Starts a Proxy, with all that leads a child to it. One that is behind another keeps that one's fences. */
export async function openProxy(context: Connection, { env, ...given }: ProxySettings): Promise<FleetProxy> {
  const { apiUrl, host } = context;
  const login = await context.platform.viewer(context);
  const token = await context.tokens.current();
  const outer = await context.outerProxy();
  const fences = {
    claim: given.claim ?? outer?.claim,
    refuseMerges: given.refuseMerges || outer?.refuseMerges,
  };

  const closers: (() => unknown)[] = [];
  async function close(): Promise<void> {
    for (const closer of closers.splice(0)) await closer();
  }
  try {
    const server = await startProxy(context, { ...given, ...fences });
    closers.push(() => server.close());
    const folder = fs.mkdtempSync(join(tmpdir(), "fleetgate-"));
    closers.push(() => fs.rmSync(folder, { recursive: true, force: true }));
    const { url, socketPath, token: placeholder } = server;
    const proxy = { url, apiUrl, placeholder, login, ...fences };
    let behind = environmentBehind({ cwd: host.cwd, env }, { proxy, socketPath, token, folder });
    // Only the outermost Proxy has a token that git can use, and its helper is inherited.
    if (!outer) {
      const credentials = await serveCredentials({
        ...context,
        isWithheld: () => isLost(context, { ...given, ...fences }),
      });
      closers.push(credentials.close);
      behind = credentials.addTo(behind);
    }
    return { fetch: server.fetch, env: behind as FleetProxy["env"], close };
  } catch (error) {
    await close();
    throw error;
  }
}

import { randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { numberOfClaim } from "../../core/claims/ids.ts";
import { FleetgateError } from "../../core/errors.ts";
import type { ProxyRules } from "../../shell/proxy/writes.ts";
import type { Connection } from "../connect.ts";
import { makeSocketFolder } from "../host/socket-folder.ts";
import { asFetch } from "./fetch.ts";
import { createHandler, type Incoming } from "./handler.ts";
import { type Entrance, listen, stop } from "./listen.ts";
import { carries } from "./sender.ts";

export type { ProxyRules };

const LOOPBACK = "127.0.0.1";

/** A Proxy that is running. */
export interface RunningProxy {
  /** The REST root on loopback, for `GITHUB_API_URL`. GraphQL is at `url/graphql`, and git at `url/OWNER/REPO.git`. */
  readonly url: string;
  /** The unix socket for gh's `http_unix_socket`, in a folder that only this user can enter. */
  readonly socketPath: string;
  /** The placeholder token. On loopback, a request without it is refused. */
  readonly token: string;
  /** The same Proxy, with no socket. It needs no token. */
  readonly fetch: typeof fetch;
  /** Drops what is held, waits for the writes that have left, and stops listening. */
  close(): Promise<void>;
}

/** git sends its credentials only after this challenge. */
function challenge(): Response {
  const message = "fleetgate: This Proxy takes only its own placeholder token. Send the one in GH_TOKEN.";
  return Response.json(
    { message },
    { status: 401, headers: { "www-authenticate": 'Basic realm="fleetgate"' } },
  );
}

/** Starts a Proxy, through which a client's own calls to GitHub are paced, capped and fenced. */
export async function startProxy(context: Connection, options: ProxyRules = {}): Promise<RunningProxy> {
  if (options.claim !== undefined) numberOfClaim(options.claim);
  const token = `fleetgate_${randomBytes(20).toString("hex")}`;
  const handle = createHandler(context, options, token);
  const answering = new Map<Promise<Response>, AbortController>();
  const closed = new FleetgateError("github-refused", "Nothing was sent: the Proxy has closed", "Stop work.");
  let closing: Promise<void> | undefined;

  async function enter(incoming: Incoming): Promise<Response> {
    if (closing) throw closed;
    const dropped = new AbortController();
    const drop = () => dropped.abort(incoming.left.reason);
    incoming.left.addEventListener("abort", drop, { once: true });
    const answer = handle({ ...incoming, left: dropped.signal });
    answering.set(answer, dropped);
    return answer.finally(() => {
      answering.delete(answer);
      incoming.left.removeEventListener("abort", drop);
    });
  }

  const folder = await makeSocketFolder();
  const socketPath = join(folder, "gh.sock");
  const servers: Server[] = [];
  async function shutDown(): Promise<void> {
    for (const dropped of answering.values()) dropped.abort(closed);
    await Promise.all([...servers.map(stop), ...answering.keys()]);
    await rm(folder, { recursive: true, force: true });
  }

  try {
    // Any user of the machine can reach loopback, so there the placeholder is the secret.
    const guarded: Entrance = async (incoming) =>
      carries(incoming.headers.get("authorization"), token)
        ? enter({ ...incoming, direct: true })
        : challenge();
    const loopback = await listen({ host: LOOPBACK, port: 0 }, "http", guarded);
    servers.push(loopback);
    const host = `${LOOPBACK}:${(loopback.address() as AddressInfo).port}`;
    const anyHost: Entrance = (incoming) => enter({ ...incoming, direct: incoming.url.host === host });
    servers.push(await listen({ path: socketPath }, "https", anyHost));
    return {
      url: `http://${host}`,
      socketPath,
      token,
      fetch: asFetch(anyHost),
      close: () => (closing ??= shutDown()),
    };
  } catch (error) {
    await shutDown();
    throw error;
  }
}

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Handler } from "./exchange.ts";

/** A sandbox on a loopback port. */
export interface Listener {
  /** Such as `http://127.0.0.1:49152`, with no final slash. */
  readonly url: string;
  /** Stops listening and ends every connection. */
  close(): Promise<void>;
}

/** Serves a handler over HTTP. Proxy requests and tunnels, which must carry plain HTTP, end here too. */
export async function listen(handle: Handler): Promise<Listener> {
  const server = createServer((request, response) => {
    answer(handle, request, response).catch(() => request.socket.destroy());
  });
  // Closing an idle connection races with its reuse, which would be a fault nobody injected.
  server.keepAliveTimeout = 0;
  const tunnels = new Set<Duplex>();
  server.on("connect", (_request, socket: Duplex, head: Uint8Array) => {
    tunnels.add(socket.once("close", () => tunnels.delete(socket)));
    socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    if (head.length > 0) socket.unshift(head);
    server.emit("connection", socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
        for (const socket of tunnels) socket.destroy();
      }),
  };
}

async function answer(handle: Handler, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const hangUp = new AbortController();
  response.once("close", () => hangUp.abort());
  const reply = await handle({
    method: request.method ?? "GET",
    url: new URL(request.url ?? "/", `http://${request.headers.host}`),
    authorization: request.headers.authorization ?? null,
    ifNoneMatch: request.headers["if-none-match"],
    gitProtocol: request.headers["git-protocol"]?.toString(),
    contentEncoding: request.headers["content-encoding"],
    body: await buffer(request),
    signal: hangUp.signal,
  });
  const body = new Uint8Array(await reply.arrayBuffer());
  response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(body);
}

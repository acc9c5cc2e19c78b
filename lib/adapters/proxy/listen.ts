import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { ListenOptions } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { FleetgateError } from "../../core/errors.ts";
import { isGraphql } from "../../core/pace/requests.ts";
import { type Incoming, refuse } from "./handler.ts";

/** Answers what comes through one socket. */
export type Entrance = (incoming: Omit<Incoming, "direct">) => Promise<Response>;

/** The address that a request was meant for. */
function urlOf({ url = "", headers: { host = "" } }: IncomingMessage, scheme: string): URL {
  const address = `${scheme}://${host}${url}`;
  if (url.startsWith("/") && /^[\w.:[\]-]+$/.test(host) && URL.canParse(address)) return new URL(address);
  throw new FleetgateError(
    "invalid-input",
    "The request names no host and path",
    "Use the Proxy's address as the root of the API. It is not for HTTP_PROXY.",
  );
}

async function serve(
  enter: Entrance,
  scheme: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const left = new AbortController();
  response.once("close", () => response.writableFinished || left.abort(new Error("The client has left")));
  const { method = "GET" } = request;
  const chunks = request.iterator({ destroyOnReturn: false });
  const ask = async () =>
    enter({
      method,
      url: urlOf(request, scheme),
      headers: new Headers(Object.entries(request.headers).map(([name, value]) => [name, String(value)])),
      body: method === "GET" || method === "HEAD" ? null : streamOf(chunks),
      left: left.signal,
    });
  const reply = await ask().catch(refuse);
  // A client that is still sending would see a broken pipe, and not its refusal.
  if (!reply.ok || isGraphql(request.url ?? "")) while (!(await chunks.next()).done);
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  await pipeline(reply.body ?? Readable.from([]), response);
}

/** A request's body. Unlike `Readable.toWeb`, it leaves the socket open for the reply if it is not read to its end. */
function streamOf(chunks: AsyncIterator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
}

/** Serves an {@link Entrance} at `address`. `scheme` is the one that its clients believe they use. */
export async function listen(address: ListenOptions, scheme: string, enter: Entrance): Promise<Server> {
  // A long push outlasts any limit, and closing an idle connection races with its reuse.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    serve(enter, scheme, request, response).catch(() => response.destroy());
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(address), "listening");
  // A connection that cannot be accepted fails its own client, and nobody else.
  return server.on("error", () => {});
}

/** Stops listening, and ends every connection. */
export function stop(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve());
    server.closeAllConnections();
  });
}

import { createHash } from "node:crypto";
import { FleetgateError, isFleetgateError, messageOf } from "../../core/errors.ts";
import { gitRootOf } from "../../core/hosts.ts";
import { fieldsOf } from "../../core/pace/mutations.ts";
import { isGraphql } from "../../core/pace/requests.ts";
import { type Destination, destinationOf, type Roots } from "../../core/proxy/destinations.ts";
import { refusalOf } from "../../core/proxy/refusals.ts";
import { creationsOf, reopeningsOf } from "../../core/proxy/writes.ts";
import { forwardRead } from "../../shell/proxy/hold.ts";
import { createWrites, type ProxyRules } from "../../shell/proxy/writes.ts";
import type { Connection } from "../connect.ts";
import { failureOf } from "../github/failures.ts";
import { withTimeout } from "../github/http.ts";
import { graphqlUrlOf } from "../github/transport.ts";
import { findServer, playsGitHub } from "../host/environment.ts";
import { PACED_HEADER } from "../host/outer-proxy.ts";
import { jsonOf, wholeIfShort } from "./bodies.ts";
import { classify } from "./classify.ts";
import { createLocate } from "./locate.ts";
import { createSender, ERROR_BYTES, type Outgoing, type Received } from "./sender.ts";

const MEGABYTE = 1024 * 1024;
/** The most that a request to the API may hold, as it is kept in memory until its turn. */
const MAX_MEGABYTES = 25;
const CREATED = 201;
const UNAUTHORIZED = 401;

/** A request as it reached the Proxy. */
export interface Incoming {
  readonly method: string;
  readonly url: URL;
  /** Whether it was sent to the Proxy's own address, and not to some host by way of the Proxy. */
  readonly direct: boolean;
  readonly headers: Headers;
  readonly body: ReadableStream<Uint8Array> | null;
  /** Fires when the client has left. */
  readonly left: AbortSignal;
}

/** Answers a request. It never rejects: every failure becomes a refusal. */
export type RequestHandler = (incoming: Incoming) => Promise<Response>;

/** The reply that tells a client of a failure. */
export function refuse(error: unknown, graphql = false): Response {
  const foreseen = isFleetgateError(error)
    ? error
    : new FleetgateError(
        "bug",
        `The Proxy failed: ${messageOf(error)}`,
        "Try again, and report it if it lasts.",
      );
  const { status, body } = refusalOf(foreseen, graphql);
  return Response.json(body, { status });
}

function rootsOf({ host }: Connection): Roots {
  const server = findServer(host);
  const { name, apiUrl } = server;
  const standsIn = playsGitHub(server);
  return { name, rest: apiUrl, graphql: graphqlUrlOf(apiUrl), git: gitRootOf(apiUrl), standsIn };
}

/** Creates the Proxy's {@link RequestHandler}. `placeholder` is what its clients hold in place of a token. */
export function createHandler(context: Connection, options: ProxyRules, placeholder: string): RequestHandler {
  const roots = rootsOf(context);
  const send = createSender(context, placeholder);
  const forwardWrite = createWrites<Received>(context, options, createLocate(context, roots, send));

  async function callApi({ method, url, headers, left }: Incoming, outgoing: Outgoing): Promise<Received> {
    const { to, body } = outgoing;
    const repeatable = !(body instanceof ReadableStream);
    if (!repeatable && to.kind === "api") {
      const fix = "Send less at once, and push large files with git.";
      throw new FleetgateError("too-complex", `The request is larger than ${MAX_MEGABYTES} MB`, fix);
    }
    const graphql = isGraphql(url.pathname);
    const parameters = fieldsOf(jsonOf(body));
    if (graphql && method === "POST" && typeof parameters.query !== "string") {
      const fix = 'Send a JSON object, with the document in "query".';
      throw new FleetgateError("invalid-input", "The request holds no GraphQL document", fix);
    }

    const paced = headers.has(PACED_HEADER);
    const path = graphql ? url.pathname : to.url.slice(to.root?.real.length).replace(/\?.*/s, "");
    const write = classify({ method, path, parameters });
    if (!write) {
      // GraphQL tells of a rate limit in the body of a 200.
      const read = () => send({ ...outgoing, readAhead: graphql ? ERROR_BYTES : undefined });
      return paced ? read() : forwardRead(context, { left, repeatable, send: read });
    }
    // A write that has left is never aborted by its client: the outcome must be known.
    const sendWhole = (signal?: AbortSignal) =>
      send({ ...outgoing, signal, readAhead: Number.POSITIVE_INFINITY });
    return forwardWrite({
      write,
      paced,
      left,
      repeatable,
      creations: creationsOf(write, parameters),
      reopenings: reopeningsOf(write, parameters),
      digest: createHash("sha256")
        .update(`${method} ${to.url} `)
        .update(body instanceof Uint8Array ? body : "")
        .digest("hex"),
      send: () => (to.kind === "upload" ? sendWhole() : withTimeout(undefined, sendWhole)),
      answerOf: (data) => ({
        status: CREATED,
        data,
        response: () => Response.json(data, { status: CREATED }),
      }),
    });
  }

  async function answer(incoming: Incoming, to: Destination): Promise<Response> {
    const { method, headers, left } = incoming;
    // A short body is kept, so that it can go again with a fresh token.
    const body = await wholeIfShort(incoming.body, (to.kind === "api" ? MAX_MEGABYTES : 1) * MEGABYTE);
    const outgoing = { to, method, headers, body, signal: left };
    if (to.kind === "git" || to.kind === "other") return (await send(outgoing)).response();
    const received = await callApi(incoming, outgoing);
    // gh would advise logging in, which cannot help.
    if (received.status === UNAUTHORIZED && !headers.has(PACED_HEADER))
      throw failureOf({ ...received, headers: {} });
    return received.response();
  }

  return async (incoming) => {
    try {
      return await answer(incoming, destinationOf(incoming.url, roots, incoming.direct));
    } catch (error) {
      return refuse(context.secrets.scrub(error), isGraphql(incoming.url.pathname));
    }
  };
}

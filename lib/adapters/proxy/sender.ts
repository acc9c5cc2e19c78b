import { Buffer } from "node:buffer";
import { messageOf } from "../../core/errors.ts";
import { type Destination, relinked } from "../../core/proxy/destinations.ts";
import { spellingsOf } from "../../core/secrets.ts";
import type { GitHubReply } from "../../shell/proxy/exchange.ts";
import type { Connection } from "../connect.ts";
import { basicAuthorization } from "../git/remote.ts";
import { outage, rateLimitOf } from "../github/failures.ts";
import { authorizationOf, CONNECTION_HEADERS } from "../github/http.ts";
import { PACED_HEADER } from "../host/outer-proxy.ts";
import { type Body, jsonOf, maskBody, maskText, wholeIfShort } from "./bodies.ts";

const UNAUTHORIZED = 401;
const WITHOUT_BODY = [204, 205, 304];
/** Headers that describe one connection, and not the message. */
const OF_CONNECTION = [
  "connection",
  "keep-alive",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];
/** `fetch` sets these itself, and decodes the reply. */
const NOT_SENT = [...OF_CONNECTION, "host", "expect", "accept-encoding", PACED_HEADER];
const NOT_RETURNED = [...OF_CONNECTION, "content-encoding", "content-length"];

/** A request on its way out. */
export interface Outgoing {
  readonly to: Destination;
  readonly method: string;
  readonly headers: Headers;
  readonly body: Body;
  readonly signal?: AbortSignal;
  /** How many bytes of a successful reply are read before it is passed on. Default: none. */
  readonly readAhead?: number;
}

/** An {@link GitHubReply} that can be passed on to the client. */
export interface Received extends GitHubReply {
  /** It can be called again only if the body was read whole. */
  response(): Response;
}

/** Enough for any error, and so for any rate-limit reply. */
export const ERROR_BYTES: number = 64 * 1024;

/** Whether a header holds `secret`: as it is, or as the name or password of Basic credentials. */
export function carries(header: string | null, secret: string): boolean {
  const basic = /^basic +(.*)/i.exec(header ?? "")?.[1];
  return (basic ? Buffer.from(basic, "base64").toString() : (header ?? "")).includes(secret);
}

/** Creates the function that sends a request on: with the fleet's token to its own GitHub, and with none elsewhere. */
export function createSender(
  { fetch, tokens }: Pick<Connection, "fetch" | "tokens">,
  placeholder: string,
): (outgoing: Outgoing) => Promise<Received> {
  const spellings = () =>
    [...tokens.issued].flatMap((token) => {
      const plain = spellingsOf(token);
      return plain.length > 0 ? [...plain, basicAuthorization(token).replace("Basic ", "")] : [];
    });

  function headersOf({ to, headers, body }: Outgoing, token: string): Record<string, string> {
    const isSent = ([name, value]: [string, string]) =>
      !NOT_SENT.includes(name) &&
      !carries(value, placeholder) &&
      (name !== "content-length" || body instanceof ReadableStream);
    const authorization = to.kind === "git" ? basicAuthorization(token) : authorizationOf(token);
    return {
      ...Object.fromEntries([...headers].filter(isSent)),
      ...CONNECTION_HEADERS,
      ...(to.kind !== "other" && { authorization }),
    };
  }

  async function attempt(outgoing: Outgoing, token: string) {
    const { to, method, body, signal, readAhead } = outgoing;
    try {
      const init = {
        method,
        headers: headersOf(outgoing, token),
        // A client knows only the placeholder, so it cannot mask a token that it has come across.
        body: to.kind === "api" ? maskBody(body, spellings()) : body,
        signal,
        redirect: "manual",
        duplex: "half",
      } as const;
      const response = await fetch(to.url, init);
      const most = response.ok ? readAhead : Math.max(readAhead ?? 0, ERROR_BYTES);
      return { response, body: most ? await wholeIfShort(response.body, most) : response.body };
    } catch (error) {
      throw outage(`no whole reply from ${new URL(to.url).host} (${messageOf(error)})`, { cause: error });
    }
  }

  function responseOf({ status, headers, ok }: Response, body: Body, to: Destination): Response {
    const secrets = spellings();
    const returned = [...headers]
      .filter(([name]) => !NOT_RETURNED.includes(name))
      .map(([name, value]): [string, string] => [
        name,
        maskText(name === "link" || name === "location" ? relinked(value, to) : value, secrets),
      ]);
    // git's packets state their lengths and checksums, so a mask would only break them.
    const masked = to.kind === "git" && ok ? body : maskBody(body, secrets);
    return new Response(WITHOUT_BODY.includes(status) ? null : masked, { status, headers: returned });
  }

  return async (outgoing) => {
    const token = await tokens.current();
    let reply = await attempt(outgoing, token);
    // A request whose token was rejected did nothing, so even a write can go again.
    const fresh =
      outgoing.to.kind !== "other" && reply.response.status === UNAUTHORIZED && (await tokens.refresh(token));
    if (fresh && !(outgoing.body instanceof ReadableStream)) reply = await attempt(outgoing, fresh);

    const { response, body } = reply;
    const { status } = response;
    const data = jsonOf(body);
    const headers = Object.fromEntries(response.headers);
    return {
      status,
      data,
      limit: outgoing.to.kind === "other" ? undefined : rateLimitOf({ status, data, headers }),
      response: () => responseOf(response, body, outgoing.to),
    };
  };
}

import { setMaxListeners } from "node:events";
import { clearTimeout, setTimeout } from "node:timers";
import { Octokit } from "@octokit/core";
import { messageOf } from "../../core/errors.ts";
import { once } from "../../shell/once.ts";
import { outage, type Reply } from "./failures.ts";

/** Twice what GitHub allows itself. */
const TIMEOUT_MS = 20_000;

/** Deno's `fetch` sends a POST again when a reused connection drops, so there none is reused. */
export const CONNECTION_HEADERS: Record<string, string> = "Deno" in globalThis ? { connection: "close" } : {};

const HEADERS = { "x-github-api-version": "2022-11-28", ...CONNECTION_HEADERS };
const HEADERS_WITH_BODY = { ...HEADERS, "content-type": "application/json; charset=utf-8" };

/** A JWT, which has three parts, is taken only as a bearer's. */
export const authorizationOf = (token: string): string =>
  `${token.split(".").length === 3 ? "bearer" : "token"} ${token}`;

/** What a request may carry. */
export interface HttpOptions {
  /** A token, or an App's JWT. */
  readonly token: string;
  readonly body?: object;
  readonly signal?: AbortSignal;
  /** The tag of an earlier reply. If that still holds, the answer is a bare 304. */
  readonly etag?: string;
  /** The answer is a 302 to a download, which is not followed. */
  readonly locates?: boolean;
}

/** One request. It resolves to whatever GitHub answers, and rejects only if no whole answer comes. */
export type Http = (method: string, url: string, options: HttpOptions) => Promise<Reply>;

/** Creates an {@link Http} on Octokit. Only a GET follows redirects. */
export function createHttp(apiUrl: string, fetch: typeof globalThis.fetch): Http {
  // Octokit would print a deprecation notice, and a library never prints.
  const octokit = once(
    () => new Octokit({ baseUrl: apiUrl, userAgent: "fleetgate", request: { fetch, log: { warn() {} } } }),
  );

  const send: Http = async (method, url, { token, body, signal, etag, locates }) => {
    // Octokit would read a colon in the path as the start of a parameter.
    const raw = await octokit().request(
      `${method} ${url.startsWith("/") ? url.replaceAll(":", "%3A") : url}`,
      {
        data: body && JSON.stringify(body),
        headers: {
          authorization: authorizationOf(token),
          ...(body ? HEADERS_WITH_BODY : HEADERS),
          ...(etag && { "if-none-match": etag }),
        },
        // Its own JSON is several times slower, and takes a reply that broke off for a success.
        request: {
          signal,
          redirect: method === "GET" && !locates ? "follow" : "manual",
          parseSuccessResponseBody: false,
        },
      },
    );
    const text = await new Response(raw.data || null).text();
    return { ...raw, data: text && !locates ? JSON.parse(text) : null };
  };

  return async (method, url, options) => {
    try {
      return await withTimeout(options.signal, (signal) => send(method, url, { ...options, signal }));
    } catch (error) {
      const { response } = error as { response?: Reply };
      if (response) return response;
      options.signal?.throwIfAborted();
      throw outage(`no reply from ${new URL(apiUrl).host} (${messageOf(error)})`, { cause: error });
    }
  };
}

/** Runs one request, with a signal that aborts when `signal` does or the reply is overdue. */
export async function withTimeout<T>(
  signal: AbortSignal | undefined,
  request: (signal: AbortSignal) => Promise<T>,
  timeoutMs = TIMEOUT_MS,
): Promise<T> {
  signal?.throwIfAborted();
  // `AbortSignal.timeout` would outlive the request, and on Deno keep the process alive.
  const cancel = new AbortController();
  const timer = setTimeout(
    () => cancel.abort(new Error(`none within ${timeoutMs / 1000} s`)),
    timeoutMs,
  ).unref();
  const abort = () => cancel.abort(signal?.reason);
  if (signal) setMaxListeners(Number.POSITIVE_INFINITY, signal);
  signal?.addEventListener("abort", abort);
  try {
    return await request(cancel.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
